use objc_core::prelude::*;

#[derive(Default)] //~
#[objc_class]
struct Dog {
    age: u8,
}

fn main() {}
