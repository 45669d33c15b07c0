use objc_core::prelude::*;

#[objc_class(superclass = AnyObject)] //~
struct Dog;

fn main() {}
