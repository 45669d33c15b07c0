use objc_core::prelude::*;

fn main() {
    let any = NSObject::new();
    msg_send![any, name; &str]; //~
    msg_send![any, chew: 1; fn()]; //~
    msg_send![any, chew: 1; fn(_)]; //~
    msg_send![any, chew: 1; fn(&str)]; //~
}
