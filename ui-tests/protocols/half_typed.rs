use objc_core::prelude::*;

#[objc_protocol]
trait Barking {
    #[objc_method]
    fn bark(&self) -> ; //~
}

fn main() {}
