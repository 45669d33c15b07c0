//! A setter that nobody observes, beside a plain method.

use std::cell::Cell;
use std::hint::black_box;

use objc_core::prelude::*;

use crate::harness::{BATCH, Row, Table};

#[objc_class]
#[derive(Default)]
struct Tally {
    #[objc_property]
    count: Cell<u32>,
}

#[objc_class]
impl Tally {
    #[objc_method]
    fn store(&self, count: u32) {
        self.count.set(count);
    }
}

#[inline(always)]
fn counting(set: impl Fn(u32)) -> impl Fn() {
    move || (0..BATCH as u32).for_each(&set)
}

pub fn measure(table: &Table) {
    let (tally, watched) = (Tally::new(), Tally::new());
    let (set, send) =
        (counting(|count| black_box(&tally).set_count(count)), counting(|count| black_box(&tally).store(count)));
    let row = |work| Row { work, baseline: "A send that stores the value" };

    table.row(row("Unobserved set"), BATCH, &set, &send);
    let _guard = watched.observe(Tally::COUNT, |_| {}).expect("it has the key");
    table.row(row("Unobserved set, while another instance is observed"), BATCH, &set, &send);
}
