use objc_core::prelude::*;

#[objc_class]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_method]
    fn chew(&self, _bone: Bnoe) {} //~
}

fn main() {}
