use objc_core::prelude::*;

#[objc_class]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_method]
    fn rename(&self, _name: &'static str) {} //~

    #[objc_method]
    fn nickname(&self, _name: Option<&'static str>) {} //~
}

fn main() {}
