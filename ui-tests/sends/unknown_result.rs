use objc_core::prelude::*;

fn main() {
    let object: Id<AnyObject> = NSObject::new().upcast();
    msg_send![object, hash]; //~
}
