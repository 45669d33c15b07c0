use objc_core::prelude::*;

#[objc_class]
#[derive(Default)]
struct Dog {
    name: String,
}

type Text<'a> = &'a str;
type Forever = &'static str;

#[objc_class] //~
impl Dog {
    #[objc_method]
    fn name(&self, _: &dyn Send) -> Text { //~
        &self.name
    }

    #[objc_method]
    fn keep(&self, _: &dyn Send, _text: Forever) {} //~
}

fn main() {}
