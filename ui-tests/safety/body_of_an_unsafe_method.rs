use objc_core::prelude::*;

#[objc_class]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_method]
    unsafe fn bite(&self) {}

    #[objc_method]
    fn play(&self) {
        let bite: fn(&Self) = Self::__objc_bite; //~
        bite(self);
    }
}

fn main() {}
