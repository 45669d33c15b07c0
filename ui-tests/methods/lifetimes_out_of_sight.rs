use objc_core::prelude::*;

#[objc_class]
#[derive(Default)]
struct Dog {
    name: String,
}

struct Bone;

macro_rules! count {
    () => { u8 };
}

#[objc_class]
impl Dog {
    #[objc_method]
    fn learn<'a, 'b: 'a>(&self, _tricks: &'a [&'b str]) {} //~

    #[objc_method]
    fn recall(&self, _tricks: &[&str], _times: count!()) {} //~

    #[objc_method]
    fn chew(&self, _bone: Bone, _times: count!()) {} //~
}

fn main() {}
