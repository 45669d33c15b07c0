use objc_core::prelude::*;
use std::borrow::Cow;

#[objc_class]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_method]
    fn hear(&'a self, _: &'a str) {} //~

    #[objc_method]
    fn learn(&self, _: Cow<str>) {} //~
}

fn main() {}
