#![forbid(unsafe_code)]

use objc_core::prelude::*;

#[objc_class(unsafe(foreign))] //~
struct Shape;

#[objc_class(unsafe(foreign))] //~
impl Shape {
    #[objc_method]
    fn area(&self) -> f64;
}

fn main() {}
