use objc_core::prelude::*;

#[objc_class]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_method]
    fn release(&self) {} //~

    #[objc_method(retain)] //~
    fn keep(&self) {}

    #[objc_method]
    fn dealloc(&self) {} //~
}

fn main() {}
