//! Keeping `fork` from copying a lock that another thread holds, which nothing in the child would release.
//!
//! Each thread holds a shared lock while it is inside any runtime lock, and a fork takes them all exclusively. Only
//! `libobjc` hears of forks, so without it this costs nothing.

use std::cell::Cell;
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use crate::sync::{local, this_thread};

/// Threads are spread over several, so that they do not write one cache line.
#[repr(align(64))]
struct Stripe(RwLock<()>);

static STRIPES: [Stripe; 32] = [const { Stripe(RwLock::new(())) }; _];

local! {
    static IS_INSIDE: Cell<bool> = Cell::new(false);
}

/// Puts off any fork while it lives. Only a thread's outermost one holds anything.
pub(crate) struct NoFork(Option<RwLockReadGuard<'static, ()>>);

impl NoFork {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        let is_outermost = cfg!(feature = "__libobjc") && !IS_INSIDE.with(|inside| inside.replace(true));
        let stripe = || &STRIPES[this_thread().number() % STRIPES.len()].0;
        Self(is_outermost.then(|| stripe().read().unwrap_or_else(PoisonError::into_inner)))
    }
}

impl Drop for NoFork {
    #[inline(always)]
    fn drop(&mut self) {
        if cfg!(feature = "__libobjc") && self.0.is_some() {
            IS_INSIDE.with(|inside| inside.set(false));
        }
    }
}

/// Waits until no other thread is inside a runtime lock, and keeps them out until the result is dropped.
pub(crate) fn exclude_other_threads() -> impl Sized {
    let stripes = STRIPES.each_ref().map(|stripe| stripe.0.write().unwrap_or_else(PoisonError::into_inner));
    // The program's own fork handlers may use the runtime.
    IS_INSIDE.with(|inside| inside.set(true));
    (stripes, crate::sync::Defer(|| IS_INSIDE.with(|inside| inside.set(false))))
}
