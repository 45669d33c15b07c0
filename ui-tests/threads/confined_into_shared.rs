use objc_core::prelude::*;

fn main() {
    NSObject::new().into_shared(); //~
}
