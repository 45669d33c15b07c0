use objc_core::prelude::*;

#[objc_class(root)]
#[cfg_attr(all(), repr(align(64)))] //~
struct Root;

fn main() {}
