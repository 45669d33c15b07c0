use objc_core::prelude::*;

#[objc_class]
struct Dog {
    name: String,
}

#[objc_class]
impl Dog {
    #[objc_method]
    fn name(&self) -> &str { //~
        &self.name
    }

    #[objc_method]
    fn letters(&self) -> std::str::Chars<'_> { //~
        self.name.chars()
    }
}

fn main() {}
