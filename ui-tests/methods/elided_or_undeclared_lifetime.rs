use objc_core::prelude::*;
#[objc_class]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_method]
    fn hear(&'a self, _: &'a str) {} //~

    #[objc_method]
    fn pick(left: &str, _right: &str) -> &str { //~
        left
    }

    #[objc_method]
    fn conjure<'a>(&self) -> &'a str { //~
        ""
    }
}

fn main() {}
