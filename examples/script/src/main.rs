//! A rhai script makes objects, observes a key, and overrides a method that Rust then calls.

mod bridge;

use std::cell::{Cell, RefCell};
use std::error::Error;

use objc_core::prelude::*;

#[derive(Encode, Clone)]
struct Order {
    item: String,
    count: u32,
}

#[objc_class]
#[derive(Default)]
struct Shop {
    #[objc_property]
    name: RefCell<String>,
    #[objc_property]
    takings: Cell<u32>,
}

#[objc_class]
impl Shop {
    #[objc_method]
    fn price(&self, order: &Order) -> u32 {
        order.count * if order.item == "cake" { 30 } else { 10 }
    }

    #[objc_method]
    fn sell(&self, order: Order) {
        self.set_takings(self.takings() + self.price(&order));
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let _script = bridge::Script::run(include_str!("outlet.rhai"))?;

    let outlet: Id<Shop> = msg_send![Class::named("Outlet")?, new];
    let order = Order { item: "cake".into(), count: 4 };
    println!("Rust: a shop asks {}, and an outlet {}", Shop::new().price(&order), outlet.price(&order));
    Ok(())
}
