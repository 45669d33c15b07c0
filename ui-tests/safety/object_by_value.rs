use objc_core::prelude::*;

#[objc_class]
struct Dog;

fn main() {
    let dog = Id::new(DogIvars {});
    let _moved: Dog = *dog; //~
}
