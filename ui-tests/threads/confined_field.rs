use objc_core::prelude::*;
use std::cell::Cell;

#[objc_class(thread_safe)]
struct Counter {
    count: Cell<u32>, //~
}

fn main() {}
