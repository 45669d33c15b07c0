use objc_core::prelude::*;

#[objc_class]
struct Animal;

type __Above = Animal;

#[objc_class(superclass = __Above)]
struct Dog;

fn confuse(dog: Id<Dog>) -> Id<NSString> {
    dog.upcast() //~
}

fn main() {}
