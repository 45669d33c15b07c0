use std::cell::Cell;

use objc_core::prelude::*;

#[objc_class]
struct Lamp {
    #[objc_property]
    watts: Cell<u32>,
    #[objc_property]
    serial: u32,
}

fn misuse(lamp: &Lamp) {
    _ = lamp.value_for_key(Lamp::WATS); //~
    _ = lamp.set_value_for_key(Lamp::WATTS, "forty"); //~
    _ = lamp.observe(Lamp::WATTS, |_: &Change<String>| {}); //~
    _ = Lamp::WATTS.then(Lamp::SERIAL); //~
    lamp.set_serial(1); //~
}

fn main() {}
