use objc_core::prelude::*;
use std::cell::Cell;

#[objc_class]
struct Dog {
    #[objc_property(read_only)] //~
    age: Cell<u8>,
    #[objc_property(weak)] //~
    owner: Cell<u8>,
    #[objc_property(setter = rename:)] //~
    name: String,
}

fn main() {}
