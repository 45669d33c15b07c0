use std::cell::Cell;
use std::sync::atomic::AtomicU32;

use objc_core::prelude::*;

#[objc_class(thread_safe)]
struct Meter {
    #[objc_property]
    reading: AtomicU32,
}

fn observe(meter: &Meter, confined: Cell<u32>) {
    _ = meter.observe_shared(Meter::READING, move |change| confined.set(change.new)); //~
}

fn main() {}
