use objc_core::prelude::*;

#[objc_class]
struct Dog {
    name: Id<String>, //~
}

fn main() {}
