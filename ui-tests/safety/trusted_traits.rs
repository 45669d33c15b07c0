use objc_core::prelude::*;

struct Forged;

impl objc_core::Extends<NSString> for Forged {} //~

impl objc_core::Object for Forged { //~
    fn as_object(&self) -> &AnyObject {
        NSObject::class()
    }
}

fn main() {}
