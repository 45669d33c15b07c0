use std::cell::{Cell, RefCell};

use objc_core::prelude::*;

#[objc_class]
struct Lamp {
    #[objc_property(copy, copy)] //~
    a: Cell<u8>,
    #[objc_property(setter = turn)] //~
    b: Cell<u8>,
    #[objc_property(getter = isOn:)] //~
    c: Cell<u8>,
    #[objc_property(name = "a.b")] //~
    d: Cell<u8>,
    #[objc_property(readonly, setter = turn:)] //~
    e: Cell<u8>,
    #[objc_property(copy)] //~
    f: RefCell<Weak<Lamp>>,
}

fn main() {}
