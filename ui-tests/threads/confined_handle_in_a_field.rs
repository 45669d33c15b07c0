use objc_core::prelude::*;

#[objc_class(thread_safe)]
struct Owner {
    pet: Id<NSObject>, //~
}

fn main() {}
