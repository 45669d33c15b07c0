use objc_core::prelude::*;

#[objc_class(root)]
struct Base;

#[objc_class]
impl Base {
    #[objc_method]
    fn reset(&self) {
        msg_send![super(self), reset] //~
    }
}

fn main() {}
