use objc_core::prelude::*;

#[objc_class(name = "A", name = "B")] //~
struct Twice;

#[objc_class(root, superclass = NSObject)] //~
struct Both;

#[objc_class(root, thread_safe)] //~
struct SharedRoot;

#[objc_class(name = "")] //~
struct Nameless;

#[objc_class(thread_safe)] //~
impl Twice {}

fn main() {}
