use objc_core::prelude::*;

fn main() {
    msg_send![NSString::from_str("dog"), characterAtIndex: "first"]; //~
}
