use objc_core::prelude::*;

trait Pet {
    fn feed(&self);
}

#[objc_class]
struct Dog;

#[objc_class]
impl Pet for Dog { //~~
    #[objc_method]
    fn feed(&self) {}
}

fn main() {}
