//! Races on a confined object's count, which ThreadSanitizer must report. `.ci/evidence` runs it.

use std::thread;

use objc_core::prelude::*;

#[objc_class]
#[derive(Default)]
struct Confined;

struct Smuggled(Id<Confined>);

// SAFETY: it is not. This is the mistake that the sanitizer is to find.
unsafe impl Sync for Smuggled {}

fn main() {
    let object = &Smuggled(Confined::new());
    thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(move || std::mem::forget({ object }.0.clone()));
        }
    });
}
