use objc_core::prelude::*;

#[objc_class(thread_save, name = "Hound")] //~
struct Dog;

fn main() {
    let _: Id<Dog> = Id::new(DogIvars {});
}
