use objc_core::prelude::*;

unsafe fn risky() {}

fn main() {
    method_closure!(|_: &NSObject| risky()); //~
    hook_closure!(|_: &NSObject, _| risky()); //~
}
