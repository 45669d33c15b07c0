use objc_core::prelude::*;

#[objc_class]
struct Lamp;

#[objc_class]
impl Lamp {
    #[objc_property(copy)] //~
    fn label(&self) -> String {
        String::new()
    }

    #[objc_property(getter = isOn)]
    #[objc_method(isLit)] //~
    fn on(&self) -> bool {
        true
    }
}

fn main() {}
