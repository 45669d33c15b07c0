use objc_core::prelude::*;

#[objc_protocol]
trait Drawable {}

#[objc_class(unsafe(foreign))]
struct Shape;

#[objc_class(unsafe(foreign))] //~
impl Drawable for Shape {}

fn main() {}
