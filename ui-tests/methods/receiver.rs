use objc_core::prelude::*;

#[objc_class]
struct Dog {
    age: u8,
}

#[objc_class]
impl Dog {
    #[objc_method]
    fn grow(&mut self) { //~
        self.age += 1;
    }

    #[objc_method]
    fn leave(self) {} //~

    #[objc_method]
    fn stay(&'static self) {} //~
}

fn main() {}
