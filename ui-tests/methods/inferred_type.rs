use objc_core::prelude::*;

#[objc_class]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_method]
    fn tricks(&self) -> Vec<_> { //~
        vec![1_u8]
    }
}

fn main() {}
