use objc_core::prelude::*;

#[objc_class]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_method]
    fn age(&self) -> u8 {
        "three" //~
    }
}

fn main() {}
