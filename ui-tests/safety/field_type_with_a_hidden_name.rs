use objc_core::prelude::*;

type __Super = std::rc::Rc<u8>;

#[objc_class(thread_safe)]
struct Animal;

#[objc_class(superclass = Animal)]
struct Dog {
    age: __Super, //~
}

fn main() {}
