use objc_core::prelude::*;

#[derive(Encode)]
#[objc_class] //~
struct Dog;

fn main() {}
