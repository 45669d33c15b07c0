use objc_core::prelude::*;

#[objc_class]
struct Label<'a> { //~
    text: &'a str,
}

fn main() {}
