use objc_core::prelude::*;

#[objc_class]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_method]
    fn keep<'a: 'static>(&self, _text: &'a str) {} //~
}

fn main() {}
