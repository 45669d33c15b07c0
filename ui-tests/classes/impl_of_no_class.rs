use objc_core::prelude::*;

struct Dog;

#[objc_class]
impl Dog { //~
    #[objc_method]
    fn bark(&self) {}
}

fn main() {}
