use objc_core::prelude::*;

#[objc_category] //~
impl NSString {
    #[objc_method]
    fn shout(&self) {}
}

fn main() {}
