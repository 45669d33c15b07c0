use objc_core::prelude::*;

#[objc_class]
struct Dog;

fn main() {
    Id::new(DogIvars {}).upcast::<NSString>(); //~
}
