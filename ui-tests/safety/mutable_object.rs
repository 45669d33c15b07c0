use objc_core::prelude::*;

#[objc_class]
struct Dog {
    age: u8,
}

fn main() {
    Id::new(DogIvars { age: 1 }).age = 2; //~
}
