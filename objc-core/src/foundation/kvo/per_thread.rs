//! What an observation keeps between a will and its did, for each thread that is making a change.

use std::cell::RefCell;
use std::mem;

use crate::sync::{Mutex, ThreadKey, this_thread};

/// A state is only ever used and dropped on its own thread, so it need not be `Send`.
pub(super) enum PerThread<S: State> {
    Confined(RefCell<S>),
    Shared(Mutex<Vec<(ThreadKey, S)>>),
}

pub(super) trait State: Default {
    /// Whether it is as good as a new one.
    fn is_idle(&self) -> bool;
}

impl<S: State> PerThread<S> {
    pub(super) fn new(is_shared: bool) -> Self {
        if is_shared { Self::Shared(Mutex::default()) } else { Self::Confined(RefCell::default()) }
    }

    #[inline(always)]
    pub(super) fn with_own<R>(&self, change: impl FnOnce(&mut S) -> R) -> R {
        match self {
            Self::Confined(only) => change(&mut only.borrow_mut()),
            Self::Shared(all) => with_own_among(all, change),
        }
    }
}

#[inline(never)]
fn with_own_among<S: State, R>(all: &Mutex<Vec<(ThreadKey, S)>>, change: impl FnOnce(&mut S) -> R) -> R {
    let (this, mut all) = (this_thread(), all.lock());
    let index = all.iter().position(|(thread, _)| *thread == this);
    let mut own = index.map_or_else(S::default, |index| all.swap_remove(index).1);
    let result = change(&mut own);
    if !own.is_idle() {
        all.push((this, own));
    }
    result
}

/// Another thread's state is left only by a change that never had its did. It is not ours to drop.
impl<S: State> Drop for PerThread<S> {
    fn drop(&mut self) {
        if let Self::Shared(all) = self {
            all.lock().extract_if(.., |(thread, _)| *thread != this_thread()).for_each(mem::forget);
        }
    }
}
