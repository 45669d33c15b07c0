use objc_core::prelude::*;

#[objc_class]
struct Dog {
    age: u8,
}

fn main() {
    let _ = Dog { age: 3 }; //~
}
