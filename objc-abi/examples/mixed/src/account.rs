//! A Rust class that Objective-C subclasses.

use std::cell::Cell;

use objc_core::prelude::*;

#[objc_class]
#[derive(Default)]
pub struct Account {
    #[objc_property]
    pub balance: Cell<i64>,
}

#[objc_class]
impl Account {
    #[objc_method]
    pub fn withdraw(&self, amount: i64) {
        self.set_balance(self.balance() - amount);
    }
}
