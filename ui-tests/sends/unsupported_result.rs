use objc_core::prelude::*;

struct Bone;

fn main() {
    let _: Bone = msg_send![NSObject::new(), dig]; //~
}
