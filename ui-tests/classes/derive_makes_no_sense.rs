use objc_core::prelude::*;

#[objc_class]
#[derive(Clone)] //~
#[derive(PartialEq)] //~
#[derive(Encode)] //~
#[derive(PartialOrd)] //~
struct Dog;

fn main() {}
