use objc_core::prelude::*;

#[objc_class]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_method]
    fn is_equal(&self, _other: &Dog) -> bool { //~
        true
    }
}

fn main() {}
