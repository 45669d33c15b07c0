use objc_core::prelude::*;

#[objc_class(root)]
struct Base {
    count: usize, //~
}

fn main() {}
