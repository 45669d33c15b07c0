use objc_core::prelude::*;

fn main() {
    let text = String::from("short-lived");
    let _: () = msg_send![NSObject::new(), keep: vec![text.as_str()]]; //~
}
