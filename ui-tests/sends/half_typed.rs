use objc_core::prelude::*;

fn main() {
    let dog = NSObject::new();
    let _: () = msg_send![]; //~
    let _: () = msg_send![dog]; //~
    let _: () = msg_send![dog,]; //~
    let _: () = msg_send![dog., bark]; //~
    let _: () = msg_send![dog, fetch:]; //~
    sel!(); //~
}
