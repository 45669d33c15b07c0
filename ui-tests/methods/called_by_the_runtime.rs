use objc_core::prelude::*;

#[objc_class]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_dealloc]
    fn finish(&self, _reason: u8) {} //~

    #[objc_method]
    fn load() -> u8 { //~
        0
    }
}

fn main() {}
