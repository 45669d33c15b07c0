use objc_core::prelude::*;

#[objc_class]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_property]
    fn bark(&self) {} //~
}

fn main() {}
