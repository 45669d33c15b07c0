use objc_core::prelude::*;

struct Bulb;

#[objc_class]
struct Lamp {
    #[objc_property]
    bulb: std::cell::RefCell<Bulb>, //~
}

#[objc_class]
impl Lamp {
    #[objc_property]
    fn spare(&self) -> Bulb { //~
        Bulb
    }
}

fn main() {}
