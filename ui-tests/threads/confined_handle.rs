use objc_core::prelude::*;

#[objc_class]
struct Dog;

fn send_away(_: impl Send) {}

fn main() {
    send_away(Id::new(DogIvars {})); //~
}
