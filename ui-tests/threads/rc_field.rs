use objc_core::prelude::*;

#[objc_class(thread_safe)]
struct Owner {
    name: std::rc::Rc<str>, //~
}

fn main() {}
