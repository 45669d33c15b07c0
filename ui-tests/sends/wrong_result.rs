use objc_core::prelude::*;

fn main() {
    let _: String = msg_send![NSString::from_str("dog"), length]; //~
}
