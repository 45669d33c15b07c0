use objc_core::prelude::*;

fn main() {
    let object = NSObject::new();
    let _: usize = msg_send![super(object), hash]; //~
}
