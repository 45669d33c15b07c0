use objc_core::prelude::*;

#[objc_protocol]
trait Pet {}

fn main() {
    let _: Id<dyn Pet> = NSObject::new().into_protocol(); //~
}
