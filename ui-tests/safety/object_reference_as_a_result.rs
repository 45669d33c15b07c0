use objc_core::prelude::*;

fn main() {
    let _: &NSString = msg_send![NSObject::class(), description]; //~
}
