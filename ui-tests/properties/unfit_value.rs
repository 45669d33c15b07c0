use std::cell::RefCell;

use objc_core::prelude::*;

#[derive(Encode)]
struct Bulb;

#[objc_class]
struct Lamp {
    #[objc_property]
    bulb: RefCell<Bulb>, //~
}

fn main() {}
