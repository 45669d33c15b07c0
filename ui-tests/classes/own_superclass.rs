use objc_core::prelude::*;

#[objc_class(superclass = Dog)] //~
#[derive(Default)]
struct Dog;

fn main() {}
