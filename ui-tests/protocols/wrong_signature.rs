use objc_core::prelude::*;

#[objc_protocol]
trait Pet {
    #[objc_method]
    fn feed(&self, grams: u32);
}

#[objc_class]
struct Dog;

#[objc_class]
impl Pet for Dog {
    #[objc_method]
    fn feed(&self, _grams: f32) {} //~
}

fn main() {}
