use objc_core::prelude::*;

type Forever = &'static str;

#[objc_class]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_method]
    fn keep(&self, _text: Forever) {} //~
}

fn main() {}
