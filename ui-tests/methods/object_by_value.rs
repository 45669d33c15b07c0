use objc_core::prelude::*;

#[objc_class]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_method]
    fn puppy(&self) -> Self { //~
        unreachable!()
    }

    #[objc_method]
    fn chase(&self, _other: &mut Dog) {} //~
}

fn main() {}
