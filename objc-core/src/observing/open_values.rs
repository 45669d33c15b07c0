//! The old values that one observation keeps between a will and its did: one for each thread that is making a change.

use std::cell::RefCell;
use std::mem;
use std::thread::{self, ThreadId};

use crate::sync::Mutex;

/// A value is only ever used and dropped on the thread that read it, so `T` need not be `Send`.
pub(super) enum OpenValues<T> {
    Confined(RefCell<Open<T>>),
    Shared(Mutex<Vec<(ThreadId, Open<T>)>>),
}

pub(super) struct Open<T> {
    /// Nested changes count as the outermost one.
    depth: usize,
    old: Option<T>,
}

impl<T> Open<T> {
    const NONE: Self = Self { depth: 0, old: None };
}

/// Kept, since asking the thread takes two atomic operations.
#[inline]
pub(super) fn this_thread() -> ThreadId {
    thread_local!(static ID: ThreadId = thread::current().id());
    ID.with(|id| *id)
}

impl<T> OpenValues<T> {
    pub(super) fn new(is_shared: bool) -> Self {
        if is_shared { Self::Shared(Mutex::default()) } else { Self::Confined(RefCell::new(Open::NONE)) }
    }

    /// Begins a change, and says whether it is the outermost.
    #[inline(always)]
    pub(super) fn open(&self) -> bool {
        self.with_own(|own| {
            own.depth += 1;
            own.depth == 1
        })
    }

    #[inline(always)]
    pub(super) fn remember(&self, old: Option<T>) {
        let spare = self.with_own(|own| if own.depth == 0 { old } else { mem::replace(&mut own.old, old) });
        drop(spare);
    }

    /// Ends a change, and gives the old value if it was the outermost.
    #[inline(always)]
    pub(super) fn close(&self) -> Option<T> {
        self.with_own(|own| {
            own.depth = own.depth.saturating_sub(1);
            own.old.take_if(|_| own.depth == 0)
        })
    }

    #[inline(always)]
    fn with_own<R>(&self, change: impl FnOnce(&mut Open<T>) -> R) -> R {
        match self {
            Self::Confined(only) => change(&mut only.borrow_mut()),
            Self::Shared(all) => with_own_among(all, change),
        }
    }
}

#[inline(never)]
fn with_own_among<T, R>(all: &Mutex<Vec<(ThreadId, Open<T>)>>, change: impl FnOnce(&mut Open<T>) -> R) -> R {
    let (this, mut all) = (this_thread(), all.lock());
    let index = all.iter().position(|(thread, _)| *thread == this);
    let mut own = index.map_or(Open::NONE, |index| all.swap_remove(index).1);
    let result = change(&mut own);
    if own.depth > 0 {
        all.push((this, own));
    }
    result
}

/// Another thread's value is left only by a `willChangeValueForKey:` that never had its did. It is not ours to drop.
impl<T> Drop for OpenValues<T> {
    fn drop(&mut self) {
        if let Self::Shared(all) = self {
            all.lock().extract_if(.., |(thread, _)| *thread != this_thread()).for_each(mem::forget);
        }
    }
}
