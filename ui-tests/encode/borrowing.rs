use objc_core::prelude::*;

#[derive(Encode)]
struct Name<'a>(&'a str); //~

#[derive(Encode)]
union Bits { //~
    whole: u32,
}

fn main() {}
