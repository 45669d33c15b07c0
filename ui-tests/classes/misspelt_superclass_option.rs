use objc_core::prelude::*;

#[objc_class]
struct Animal;

#[objc_class(super = Animal)] //~
struct Dog;

fn main() {
    let _: Id<Animal> = Id::new(DogIvars { base: AnimalIvars {} }).upcast();
}
