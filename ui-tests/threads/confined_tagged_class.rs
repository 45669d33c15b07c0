use objc_core::prelude::*;

#[objc_class]
struct Dog;

fn main() {
    objc_core::Tag::<Dog>::register(3); //~
}
