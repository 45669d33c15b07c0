use objc_core::prelude::*;

#[objc_protocol]
trait Pet {}

#[objc_class]
struct Dog;

impl Pet for Dog {} //~

fn main() {}
