use objc_core::prelude::*;

#[objc_class(unsafe(foreign))]
struct Shape {
    sides: u8, //~
}

#[objc_class(unsafe(foreign), root)]
struct Base;

#[objc_class(reserved = 64)] //~
struct Native;

fn main() {}
