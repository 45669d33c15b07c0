use objc_core::prelude::*;

fn main() {
    let count = std::cell::Cell::new(0_u8);
    NSObject::class().add_method(sel!(count), move |_: &NSObject| count.get()); //~
}
