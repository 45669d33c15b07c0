use objc_core::prelude::*;

#[objc_class]
struct Dog;

#[objc_class]
impl Dog {
    #[objc_method]
    fn measure(&self, text: &NSString) -> usize {
        msg_send![super(text), hash] //~
    }
}

fn main() {}
