use objc_core::prelude::*;

trait Second {
    type Is;
}

impl<A, B> Second for (A, B) {
    type Is = B;
}

type Words<'a> = <(&'static &'a (), Vec<&'a str>) as Second>::Is;

#[objc_class]
struct Dog;

#[objc_class] //~
impl Dog {
    #[objc_method]
    fn keep(&self, words: Words<'_>) {
        let _kept: Vec<&'static str> = words;
    }
}

fn main() {}
