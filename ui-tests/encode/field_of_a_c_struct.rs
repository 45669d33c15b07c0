use objc_core::prelude::*;

struct Colour;

#[derive(Encode)]
#[repr(C)]
struct Pixel {
    colour: Colour, //~
}

fn main() {}
