//! Rust and Objective-C in one program, each subclassing the other. Run it with `cargo run` in this folder.

mod account;

use account::Account;
use objc_core::prelude::*;

objc::export_class!(Account);

// Declaring a compiled class is the one unsafe step: the compiler cannot check it against `bank.m`.
#[objc_class(unsafe(foreign))]
struct Bank;

#[objc_class(unsafe(foreign))]
impl Bank {
    #[objc_method]
    fn fee(&self) -> i64;

    #[objc_method]
    fn open_savings_with(&self, deposit: i64) -> Id<Account>;
}

#[objc_class(superclass = Bank)]
#[derive(Default)]
struct GreedyBank;

#[objc_class]
impl GreedyBank {
    #[objc_method]
    fn fee(&self) -> i64 {
        10 * msg_send![super(self), fee]
    }
}

fn main() -> Result<(), objc_core::Error> {
    let account = GreedyBank::new().open_savings_with(100);
    println!("opened a {} with {}", account.class(), account.balance());

    let _statement = account.observe(Account::BALANCE, |change: &Change<i64>| println!("{} -> {}", change.old, change.new))?;
    for amount in [60, 60] {
        if let Err(exception) = objc::catch(|| account.withdraw(amount)) {
            println!("refused: {exception}");
        }
    }
    Ok(())
}
