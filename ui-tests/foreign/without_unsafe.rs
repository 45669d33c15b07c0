use objc_core::prelude::*;

#[objc_class(foreign)] //~
struct Shape;

#[objc_class(foreign)] //~
impl Shape {
    #[objc_method]
    fn area(&self) -> f64;
}

fn main() {}
