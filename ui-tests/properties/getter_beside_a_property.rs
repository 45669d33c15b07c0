use objc_core::prelude::*;

#[objc_class]
struct Lamp {
    #[objc_property]
    watts: u32, //~
}

impl Lamp {
    fn watts(&self) -> u32 {
        self.watts
    }
}

fn main() {}
