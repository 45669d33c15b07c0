use objc_core::prelude::*;

struct Bone;

#[objc_class]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_method]
    fn dig(&self) -> Bone { //~
        Bone
    }
}

fn main() {}
