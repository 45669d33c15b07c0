use objc_core::prelude::*;

#[objc_class(superclass = NSObject)]
struct Triangle {
    base: f64, //~
}

fn main() {}
