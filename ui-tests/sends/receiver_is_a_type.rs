use objc_core::prelude::*;

fn main() {
    let _: Id<NSObject> = msg_send![NSObject, new]; //~
}
