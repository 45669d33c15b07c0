//! The old values that one observation keeps between a will and its did: one for each thread that is making a change.

use std::mem;
use std::thread::{self, ThreadId};

use crate::dynamic::ObjectLock;

/// A value is only ever used and dropped on the thread that read it, so `T` need not be `Send`.
pub(super) struct OpenValues<T> {
    is_shared: bool,
    entries: ObjectLock<Vec<Entry<T>>>,
}

struct Entry<T> {
    thread: Option<ThreadId>,
    /// Nested changes count as the outermost one.
    depth: usize,
    old: Option<T>,
}

/// Which thread is making a change. For a confined object there is no need to ask.
#[inline(always)]
pub(super) fn changing_thread(is_shared: bool) -> Option<ThreadId> {
    thread_local!(static ID: ThreadId = thread::current().id());
    is_shared.then(|| ID.with(|id| *id))
}

impl<T> OpenValues<T> {
    pub(super) fn new(is_shared: bool) -> Self {
        Self { is_shared, entries: ObjectLock::default() }
    }

    /// Begins a change, and says whether it is the outermost.
    #[inline(always)]
    pub(super) fn open(&self) -> bool {
        let thread = changing_thread(self.is_shared);
        let mut entries = self.entries.lock(self.is_shared);
        if let Some(entry) = entries.iter_mut().find(|entry| entry.thread == thread) {
            entry.depth += 1;
            return false;
        }
        entries.push(Entry { thread, depth: 1, old: None });
        true
    }

    #[inline(always)]
    pub(super) fn remember(&self, mut old: Option<T>) {
        let thread = changing_thread(self.is_shared);
        if let Some(entry) = self.entries.lock(self.is_shared).iter_mut().find(|entry| entry.thread == thread) {
            // Whatever is left over is dropped after the lock.
            mem::swap(&mut entry.old, &mut old);
        }
    }

    /// Ends a change, and gives the old value if it was the outermost.
    #[inline(always)]
    pub(super) fn close(&self) -> Option<T> {
        let thread = changing_thread(self.is_shared);
        let mut entries = self.entries.lock(self.is_shared);
        let index = entries.iter().position(|entry| entry.thread == thread)?;
        entries[index].depth -= 1;
        if entries[index].depth == 0 { entries.swap_remove(index).old } else { None }
    }
}

/// Another thread's value is left only by a `willChangeValueForKey:` that never had its did. It is not ours to drop.
impl<T> Drop for OpenValues<T> {
    fn drop(&mut self) {
        let is_foreign = |entry: &mut Entry<T>| entry.thread != changing_thread(self.is_shared);
        self.entries.get_mut().extract_if(.., is_foreign).for_each(mem::forget);
    }
}
