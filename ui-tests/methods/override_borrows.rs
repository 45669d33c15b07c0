use objc_core::prelude::*;

#[objc_class]
#[derive(Default)]
struct Dog {
    name: String,
}

#[objc_class]
impl Dog {
    #[objc_method]
    fn breed(&self) -> &'static str {
        "dog"
    }
}

#[objc_class(superclass = Dog)]
struct Mongrel;

#[objc_class]
impl Mongrel {
    #[objc_method]
    fn breed(&self) -> &str { //~
        &self.name
    }
}

#[objc_protocol]
trait Named {
    #[objc_method]
    fn name(&self) -> &'static str;
}

#[objc_class]
impl Named for Dog {
    #[objc_method]
    fn name(&self) -> &str { //~
        &self.name
    }
}

fn main() {}
