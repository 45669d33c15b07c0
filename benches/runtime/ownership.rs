//! Counting and allocation beside `Arc`.

use std::cell::Cell;
use std::hint::black_box;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use objc_core::prelude::*;

use crate::harness::{Row, Table};

const BATCH: usize = 256;

#[objc_class]
#[derive(Default)]
struct Confined {
    value: Cell<u64>,
}

#[objc_class(thread_safe)]
#[derive(Default)]
struct Shared {
    value: AtomicU64,
}

/// Makes a value and drops it, with the optimiser kept from pairing the two.
#[inline(always)]
fn churn<T>(make: impl Fn() -> T) -> impl Fn() {
    move || (0..BATCH).for_each(|_| drop(black_box(make())))
}

pub fn measure(table: &Table) {
    let (confined, shared, arc) = (Confined::new(), Shared::new(), Arc::new(AtomicU64::new(0)));
    let erased: Id<AnyObject> = confined.clone().upcast();

    let row = |work| Row { work, baseline: "`Arc` clone and drop" };
    table.row(row("Clone and drop, confined"), BATCH, churn(|| confined.clone()), churn(|| arc.clone()));
    table.row(row("Clone and drop, confined and erased"), BATCH, churn(|| erased.clone()), churn(|| arc.clone()));
    table.row(row("Clone and drop, thread-safe"), BATCH, churn(|| shared.clone()), churn(|| arc.clone()));

    let row = |work| Row { work, baseline: "`Arc::new` and drop" };
    let new_arc = || churn(|| Arc::new(AtomicU64::new(1)));
    table.row(row("Create and drop, confined"), BATCH, churn(|| Id::new(ConfinedIvars { value: 1.into() })), new_arc());
    table.row(
        row("Create and drop, thread-safe"),
        BATCH,
        churn(|| Id::new(SharedIvars { value: 1.into() })),
        new_arc(),
    );
    table.row(row("Create and drop, thread-safe, by `new()`"), BATCH, churn(Shared::new), new_arc());

    let (weak, std_weak) = (Id::downgrade(&shared), Arc::downgrade(&arc));
    let row = Row { work: "Weak upgrade and drop, thread-safe", baseline: "`sync::Weak`" };
    table.row(row, BATCH, churn(|| weak.upgrade()), churn(|| std_weak.upgrade()));
}
