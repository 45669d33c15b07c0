use objc_core::prelude::*;

#[objc_protocol]
trait Pet {}

#[objc_class]
struct Dog;

#[objc_class]
impl Pet for Dog {
    #[objc_method]
    fn bark(&self) {} //~
}

fn main() {}
