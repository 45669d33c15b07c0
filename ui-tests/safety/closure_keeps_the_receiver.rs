use objc_core::prelude::*;

fn main() {
    NSObject::class().add_method(sel!(keep), |_: &'static NSObject| ()); //~
}
