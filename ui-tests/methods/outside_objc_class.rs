use objc_core::prelude::*;

#[objc_class]
struct Dog;

impl Dog {
    #[objc_method] //~
    #[objc_override]
    fn description(&self) {}

    #[objc_method] //~
    fn breed(#[objc_receiver] _class: &'static Class) {}
}

fn main() {
    Id::new(DogIvars {}).description();
}
