use objc_core::prelude::*;

fn send_away(_: impl Send) {}

fn main() {
    send_away(NSError::new().upcast::<AnyObject>()); //~
}
