use objc_core::prelude::*;

#[objc_class]
#[r#repr(packed)] //~
struct Packed;

#[objc_class(root)]
#[r#cfg_attr(all(), repr(align(64)))] //~
struct Root;

fn main() {}
