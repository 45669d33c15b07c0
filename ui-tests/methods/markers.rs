use objc_core::prelude::*;

#[objc_class]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_method(name = "woof")] //~
    fn bark(&self) {}

    #[objc_override] //~
    fn sit(&self) {}

    #[objc_method]
    #[objc_optional] //~
    fn beg(&self) {}

    #[objc_method]
    fn roll(&self); //~
}

fn main() {}
