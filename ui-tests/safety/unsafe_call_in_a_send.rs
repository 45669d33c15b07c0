use objc_core::prelude::*;

unsafe fn risky<T>(value: T) -> T {
    value
}

fn main() {
    let text = NSString::from_str("dog");
    msg_send![text, characterAtIndex: risky(0)]; //~
    let _: () = msg_send![text, unknown: risky(0)]; //~
    msg_send![risky(&text), length]; //~
    let _: () = msg_send![super(text, risky(NSObject::class())), unknown]; //~
}
