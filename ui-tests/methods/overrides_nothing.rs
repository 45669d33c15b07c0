use objc_core::prelude::*;

#[objc_class]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_method]
    #[objc_override]
    fn descripton(&self) {} //~
}

fn main() {}
