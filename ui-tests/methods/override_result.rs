use objc_core::prelude::*;

#[objc_class]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_method]
    fn description(&self) -> String { //~
        "dog".into()
    }

    #[objc_method(hash)]
    fn hash_value(&self) -> u32 { //~
        0
    }

    #[objc_method]
    fn init(&self) {} //~
}

fn main() {}
