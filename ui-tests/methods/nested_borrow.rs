use objc_core::prelude::*;

#[objc_class]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_method]
    fn learn(&self, _tricks: Vec<&str>) {} //~

    #[objc_method]
    fn forget(&self, _tricks: &[&str]) {} //~
}

fn main() {}
