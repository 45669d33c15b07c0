use objc_core::prelude::*;

trait Pet {}

#[objc_class]
struct Dog;

#[objc_class]
impl Pet for Dog {} //~

fn main() {}
