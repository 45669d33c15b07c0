use objc_core::prelude::*;

struct Bone;

fn main() {
    let _: () = msg_send![NSObject::new(), chew: Bone]; //~
}
