use objc_core::prelude::*;

#[objc_class]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_method(bark:)] //~
    fn bark(&self) -> u8 {
        1
    }

    #[objc_method]
    fn sit(&self) -> u8 {
        self.bark()
    }
}

fn main() {
    let dog = Id::new(DogIvars {});
    let _ = dog.bark() + dog.sit() + msg_send![dog, sit];
}
