use objc_core::prelude::*;

#[objc_class]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_method]
    fn run(&self, _speed: u8, _: u8) {} //~

    #[objc_method]
    fn walk(&self, #[cfg(all())] _speed: u8) {} //~

    #[objc_method]
    fn breed(&self, #[objc_receiver] _class: &'static Class) {} //~
}

fn main() {}
