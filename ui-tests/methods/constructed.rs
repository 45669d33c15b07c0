use objc_core::prelude::*;

#[objc_class]
#[derive(Default)]
struct Dog {
    name: String,
}

#[objc_class]
impl Dog {
    #[objc_constructed]
    fn wake(&self, _hour: u8) {} //~

    #[objc_constructed]
    fn stretch(&self) {}

    #[objc_constructed]
    fn yawn(&self) {} //~
}

#[objc_category(Late)]
impl NSString {
    #[objc_constructed]
    fn greet(&self) {} //~
}

#[objc_class(unsafe(foreign))]
struct Compiled;

#[objc_class(unsafe(foreign))]
impl Compiled {
    #[objc_constructed]
    fn arrive(&self) {} //~
}

fn main() {}
