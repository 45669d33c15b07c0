use objc_core::prelude::*;

#[objc_class]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_method]
    fn bark(&self) {
        let _ = self.; //~
    }

    #[objc_method]
    #[objc_override]
    fn is_proxy(&self) -> bool {
        true
    }
}

#[objc_class]
impl Dog {
    #[objc_method]
    fn sniff(&self) -> &Self { self. } //~
}

fn main() {
    let dog = Id::new(DogIvars {});
    dog.bark();
    msg_send![dog, bark];
}
