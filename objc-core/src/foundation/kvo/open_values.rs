//! The old values that one observation keeps between a will and its did: one for each thread that is making a change.

use std::cell::RefCell;
use std::mem;

use super::step::Stop;
use crate::sync::{Mutex, ThreadKey, this_thread};

/// A value is only ever used and dropped on the thread that read it, so `T` need not be `Send`.
pub(super) enum OpenValues<T> {
    Confined(RefCell<Open<T>>),
    Shared(Mutex<Vec<(ThreadKey, Open<T>)>>),
}

pub(super) struct Open<T> {
    /// Nested changes count as the outermost one.
    depth: usize,
    old: Option<T>,
    /// The value at each `willChangeValueForKey:` that has not had its did, with the key that it was for. These are not
    /// counted in `depth`: a panic may keep the did from ever coming, and later changes must still be heard.
    manual: Vec<(Stop, T)>,
}

impl<T> Open<T> {
    const NONE: Self = Self { depth: 0, old: None, manual: Vec::new() };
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

    /// Whether this thread is inside a setter or a closure that changes the value.
    pub(super) fn is_open(&self) -> bool {
        self.with_own(|own| own.depth > 0)
    }

    pub(super) fn remember_manual(&self, stop: Stop, old: T) {
        self.with_own(|own| own.manual.push((stop, old)));
    }

    /// Begins a change from the value that the newest `remember_manual` for `stop` was given, if any.
    pub(super) fn open_manual(&self, stop: &Stop) {
        let old =
            self.with_own(|own| Some(own.manual.remove(own.manual.iter().rposition(|(begun, _)| begun == stop)?).1));
        if self.open() {
            self.remember(old);
        }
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
fn with_own_among<T, R>(all: &Mutex<Vec<(ThreadKey, Open<T>)>>, change: impl FnOnce(&mut Open<T>) -> R) -> R {
    let (this, mut all) = (this_thread(), all.lock());
    let index = all.iter().position(|(thread, _)| *thread == this);
    let mut own = index.map_or(Open::NONE, |index| all.swap_remove(index).1);
    let result = change(&mut own);
    if own.depth > 0 || !own.manual.is_empty() {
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
