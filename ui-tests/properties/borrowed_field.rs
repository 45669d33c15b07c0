use std::cell::Cell;

use objc_core::prelude::*;

#[objc_class]
struct Lamp {
    #[objc_property]
    label: Cell<&'static str>, //~
}

fn main() {}
