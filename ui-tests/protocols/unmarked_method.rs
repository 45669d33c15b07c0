use objc_core::prelude::*;

#[objc_protocol]
trait Pet {
    #[objc_method]
    fn feed(&self);
}

#[objc_class]
struct Dog;

#[objc_class]
impl Pet for Dog {
    fn feed(&self) {} //~
}

fn main() {}
