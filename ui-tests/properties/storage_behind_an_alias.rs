use objc_core::prelude::*;

type Count = std::cell::Cell<u32>;

#[objc_class]
struct Dog {
    #[objc_property]
    tricks: Count, //~
}

fn main() {}
