use objc_core::prelude::*;

#[objc_class]
struct Animal;

#[objc_class(superclass = Animal, thread_safe)] //~
struct Dog;

fn main() {}
