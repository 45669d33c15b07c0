use objc_core::prelude::*;

#[objc_protocol]
trait Pet {
    #[objc_method]
    #[objc_optional]
    fn name(&self) -> String;
}

#[objc_class]
struct Dog;

#[objc_class]
impl Pet for Dog {
    fn name(&self) -> Option<String> { //~
        Some("Rex".into())
    }
}

fn main() {}
