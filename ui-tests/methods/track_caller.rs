use objc_core::prelude::*;

#[objc_class]
struct Vault;

#[objc_class]
impl Vault {
    #[objc_method]
    #[track_caller] //~
    fn open(&self) {}
}

fn main() {}
