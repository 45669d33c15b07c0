use objc_core::prelude::*;

#[objc_class]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_method]
    fn bark(&self) {} //~~~
}

#[objc_class]
impl Dog {
    #[objc_method]
    fn bark(&self) {}
}

fn main() {}
