use objc_core::prelude::*;

#[objc_class]
#[derive(Default)]
struct Dog {
    name: String,
}

#[objc_class]
impl Dog {
    #[objc_method]
    fn chase(&self, other: ) {} //~

    #[objc_method]
    fn bark(&self) {}
}

fn main() {
    Dog::new().bark();
}
