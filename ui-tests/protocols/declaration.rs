use objc_core::prelude::*;

#[objc_protocol(title = "Animal")] //~
trait Pet {
    const LEGS: u8; //~

    fn unmarked(&self); //~

    #[objc_method]
    fn twin(&self) -> Id<Self>; //~

    #[objc_method]
    fn with_body(&self) {} //~

    #[objc_method]
    unsafe fn risky(&self); //~
}

#[objc_protocol]
trait Holder<T> {} //~

fn main() {}
