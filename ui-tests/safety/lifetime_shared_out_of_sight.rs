use std::str::Chars;

use objc_core::prelude::*;

#[objc_class]
struct Dog {
    name: String,
}

#[objc_class]
impl Dog {
    #[objc_method]
    fn collect<'r#a>(&'r#a self, names: &mut Vec<&'r#a str>) { //~
        names.push(&self.name);
    }

    #[objc_method]
    fn spell<'a>(&'a self, text: &'a str) -> Chars { //~
        text.chars()
    }
}

fn main() {}
