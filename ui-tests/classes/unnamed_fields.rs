use objc_core::prelude::*;

#[objc_class]
struct Dog(String); //~

fn main() {}
