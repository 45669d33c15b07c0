use objc_core::prelude::*;
use std::cell::Cell;

#[objc_class(thread_safe)]
struct Animal;

#[objc_class(superclass = Animal)]
struct Dog {
    tricks: Cell<u32>, //~
}

fn main() {}
