use objc_core::prelude::*;

#[objc_category(Extra)]
impl NSString {
    const LIMIT: u8 = 1; //~

    #[objc_dealloc]
    fn finish(&self) {} //~

    #[objc_method]
    unsafe fn risky(&self) {} //~
}

fn main() {}
