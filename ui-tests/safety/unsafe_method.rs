use objc_core::prelude::*;

#[objc_class]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_method]
    unsafe fn bite(&self) {}
}

fn main() {
    Id::new(DogIvars {}).bite(); //~
}
