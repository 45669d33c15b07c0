//! Observers that come and go during a set.

use std::sync::atomic::AtomicU8;

use objc_core::SharedGuard;
use objc_core::prelude::*;

use crate::explore::{Plain, race};

#[objc_class(thread_safe)]
#[derive(Default)]
struct Gauge {
    #[objc_property]
    level: AtomicU8,
}

/// The count is made on the observer's thread and written on the setter's.
fn observe(gauge: &Gauge) -> (&'static Plain<usize>, SharedGuard) {
    let heard = Plain::new(0);
    (heard, gauge.observe_shared(Gauge::LEVEL, |_| heard.increment()).unwrap())
}

fn is_unhooked(gauge: &Gauge) -> bool {
    gauge.isa() == Gauge::class()
}

/// One observer stays and hears every set. Another leaves, and a third arrives, while the first set is under way.
pub(crate) fn a_removal_meets_a_set() {
    let gauge = Gauge::new();
    let ((staying, stay), (leaving, leave)) = (observe(&gauge), observe(&gauge));
    let change_observers = || {
        drop(leave);
        observe(&gauge)
    };
    let ((), (arriving, arrival)) = race(|| gauge.set_level(1), change_observers);
    gauge.set_level(2);
    drop((stay, arrival));
    assert!(leaving.get() <= 1 && staying.get() == 2 && arriving.get() >= 1 && is_unhooked(&gauge));
}

/// The newcomer must not join a key whose setter is being unwrapped.
pub(crate) fn the_last_removal_meets_a_new_observer() {
    let gauge = Gauge::new();
    let (leaving, leave) = observe(&gauge);
    let arrive_and_set = || {
        let arrival = observe(&gauge);
        gauge.set_level(1);
        arrival
    };
    let ((arriving, arrival), ()) = race(arrive_and_set, || drop(leave));
    drop(arrival);
    assert!(arriving.get() == 1 && leaving.get() <= 1 && is_unhooked(&gauge));
}
