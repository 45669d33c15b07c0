use objc_core::prelude::*;

#[objc_class]
#[derive(Default)]
struct Dog {
    name: String,
}

#[objc_class]
impl Dog {
    #[objc_method]
    async fn nap(&self) {}
}

fn main() {
    let _: std::pin::Pin<Box<dyn Future<Output = ()> + Send>> = Dog::new().nap(); //~
}
