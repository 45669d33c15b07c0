use objc_core::prelude::*;

#[objc_class] //~
enum Animal {
    Dog,
}

#[objc_protocol] //~
struct Pet;

#[objc_category(Extra)] //~
fn extra() {}

fn main() {
    let _ = (Animal::Dog, Pet, extra());
}
