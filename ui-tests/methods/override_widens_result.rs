use objc_core::prelude::*;

#[objc_class]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_method]
    fn description(&self) -> Id<NSObject> { //~
        NSObject::new()
    }
}

fn main() {}
