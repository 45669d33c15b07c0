use objc_core::prelude::*;

fn main() {
    let dog = NSObject::new();
    let _: () = msg_send![dog bark]; //~
    let _: () = msg_send![dog, moveTo: 1, y]; //~
    let _: () = msg_send![dog, fetch(1)]; //~
    let _: () = msg_send![super, bark]; //~
    let _: () = msg_send![super(), bark]; //~
    let _: () = msg_send![dog, a: 1, b: 2, c: 3, d: 4, e: 5, f: 6, g: 7, h: 8, i: 9, j: 10, k: 11, l: 12, m: 13]; //~
    sel!(moveTo:y); //~
    sel!(one, two); //~
}
