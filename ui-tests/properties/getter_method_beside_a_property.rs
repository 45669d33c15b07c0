use objc_core::prelude::*;

#[objc_class]
struct Lamp {
    #[objc_property]
    watts: u32, //~
}

#[objc_class]
impl Lamp {
    #[objc_method(watts)]
    fn power(&self) -> u32 {
        self.watts
    }
}

fn main() {}
