use objc_core::prelude::*;

#[objc_class]
#[derive(Default)]
struct Dog {
    name: String,
}

#[objc_class]
impl Dog {
    #[objc_method]
    async fn fetch(&self, _stick: &str) {} //~

    #[objc_method]
    async fn answer(&self) -> &str { //~
        &self.name
    }
}

fn main() {}
