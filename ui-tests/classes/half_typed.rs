use objc_core::prelude::*;

#[objc_class(superclass = )] //~
struct Dog;

#[objc_class(name)] //~
struct Cat;

#[objc_class]
impl Cat {
    #[objc_method(:a)] //~
    fn purr(&self) {}

    #[objc_method = "hiss"] //~
    fn hiss(&self) {}
}

#[objc_category] //~
impl Cat {}

fn main() {}
