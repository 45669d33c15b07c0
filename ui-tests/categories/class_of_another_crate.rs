use objc_core::prelude::*;

#[objc_class] //~
impl NSString {
    #[objc_method]
    fn shout(&self) {}
}

fn main() {}
