use objc_core::prelude::*;

struct Animal;

#[objc_class(superclass = Animal)] //~
struct Dog {
    age: u8,
}

#[objc_class]
impl Dog {
    #[objc_method]
    fn age(&self) -> u8 {
        self.age
    }
}

fn main() {}
