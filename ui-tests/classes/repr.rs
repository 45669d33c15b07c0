use objc_core::prelude::*;

#[objc_class]
#[repr(packed)] //~
struct Dog {
    age: u8,
}

fn main() {}
