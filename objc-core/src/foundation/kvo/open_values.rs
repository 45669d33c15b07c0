//! The old values that one observation keeps between a will and its did.

use std::mem;

use super::per_thread::{PerThread, State};
use super::step::Stop;

pub(super) type OpenValues<T> = PerThread<Open<T>>;

pub(super) struct Open<T> {
    /// Nested changes count as the outermost one.
    depth: usize,
    old: Option<T>,
    /// The value at each `willChangeValueForKey:` that has not had its did, with the key that it was for. These are not
    /// counted in `depth`: a panic may keep the did from ever coming, and later changes must still be heard.
    manual: Vec<(Stop, T)>,
}

impl<T> Default for Open<T> {
    fn default() -> Self {
        Self { depth: 0, old: None, manual: Vec::new() }
    }
}

impl<T> State for Open<T> {
    fn is_idle(&self) -> bool {
        self.depth == 0 && self.manual.is_empty()
    }
}

impl<T> OpenValues<T> {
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

    /// Ends a change whose old value was never remembered here.
    #[inline(always)]
    pub(super) fn leave(&self) {
        self.with_own(|own| own.depth -= 1);
    }

    /// Ends a change, and gives the old value if it was the outermost.
    #[inline(always)]
    pub(super) fn close(&self) -> Option<T> {
        self.with_own(|own| {
            own.depth = own.depth.saturating_sub(1);
            own.old.take_if(|_| own.depth == 0)
        })
    }
}
