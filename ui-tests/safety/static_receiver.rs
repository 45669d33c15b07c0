use objc_core::prelude::*;

#[objc_class]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_method]
    fn stay(self: &'static Self, _: &[&str]) {} //~
}

fn main() {}
