//! The observed objects that both this benchmark and the comparison with GObject set.

use std::cell::Cell;
use std::hint::black_box;
use std::sync::atomic::AtomicU32;

use objc_core::prelude::*;

use crate::harness::BATCH;

#[objc_class]
#[derive(Default)]
struct ObservedCounter {
    #[objc_property]
    count: Cell<u32>,
}

#[objc_class(thread_safe)]
#[derive(Default)]
struct SharedCounter {
    #[objc_property]
    count: AtomicU32,
}

fn hear(change: &Change<u32>) {
    black_box((change.old, change.new));
}

pub fn observed_set() -> impl Fn() {
    let counter = ObservedCounter::new();
    counter.observe(ObservedCounter::COUNT, hear).expect("it has the key").keep();
    move || (0..BATCH as u32).for_each(|count| black_box(&counter).set_count(count))
}

pub fn shared_observed_set() -> impl Fn() {
    let counter = SharedCounter::new();
    counter.observe_shared(SharedCounter::COUNT, hear).expect("it has the key").keep();
    move || (0..BATCH as u32).for_each(|count| black_box(&counter).set_count(count))
}
