use objc_core::prelude::*;

#[objc_class]
#[derive(Default)]
struct Dog {
    name: String,
}

#[objc_class]
impl Dog {
    #[objc_method]
    fn name(&self) -> &str {
        &self.name
    }
}

fn called() -> &'static str {
    let dog = Dog::new();
    dog.name() //~
}

fn sent() -> &'static str {
    let dog = Dog::new();
    msg_send![dog, name] //~
}

fn erased() -> &'static str {
    let dog: Id<AnyObject> = Dog::new().upcast();
    msg_send![dog, name; fn() -> &str] //~
}

fn main() {}
