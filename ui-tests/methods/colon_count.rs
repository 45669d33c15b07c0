use objc_core::prelude::*;

#[objc_class]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_method(moveTo:)] //~
    fn move_to(&self, _x: f64, _y: f64) {}

    #[objc_method(sit:)] //~
    fn sit(&self) {}

    #[objc_method(fetch:from)] //~
    fn fetch(&self, _toy: u8, _place: u8) {}
}

fn main() {}
