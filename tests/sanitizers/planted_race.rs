//! Races on a confined object's count, which ThreadSanitizer must report. `.ci/evidence` runs it.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use objc_core::prelude::*;

#[objc_class]
#[derive(Default)]
struct Confined;

struct Smuggled(Id<Confined>);

// SAFETY: it is not. This is the mistake that the sanitizer is to find.
unsafe impl Sync for Smuggled {}

#[test]
fn two_retains() {
    let (object, turns) = (&Smuggled(Confined::new()), &AtomicUsize::new(0));
    // The threads take turns and end together. Relaxed: so that nothing orders one retain before the other.
    let wait_for = |turn| {
        while turns.load(Ordering::Relaxed) < turn {
            thread::yield_now();
        }
    };
    thread::scope(|scope| {
        for turn in 0..2 {
            scope.spawn(move || {
                wait_for(turn);
                std::mem::forget({ object }.0.clone());
                turns.fetch_add(1, Ordering::Relaxed);
                wait_for(2);
            });
        }
    });
}
