use objc_core::prelude::*;

fn main() {
    msg_send![NSString::from_str("dog"), isEqualToString: &NSNumber::from_i64(1)]; //~
}
