//! No code names anything here, so only the runtime's registration keeps it in a program.

use objc_core::prelude::*;

#[objc_class]
#[derive(Default)]
struct Stowaway;

#[objc_class]
impl Stowaway {
    #[objc_method]
    fn hiding_place(&self) -> &'static str {
        "the hay"
    }
}

#[objc_category(Roaring)]
impl NSString {
    #[objc_method]
    fn roared(&self) -> String {
        self.to_string().to_uppercase()
    }
}
