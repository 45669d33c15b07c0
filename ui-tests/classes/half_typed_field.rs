use objc_core::prelude::*;

#[objc_class]
#[derive(Default)]
struct Dog {
    #[objc_property]
    age: , //~
}

#[objc_class]
impl Dog {
    #[objc_method]
    fn bark(&self) {}
}

fn main() {}
