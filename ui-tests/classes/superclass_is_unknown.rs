use objc_core::prelude::*;

#[objc_class(superclass = Aminal)] //~
struct Dog;

fn main() {}
