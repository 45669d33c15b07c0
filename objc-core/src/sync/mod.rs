//! The synchronisation primitives. `tests/models` builds the whole crate with loom's in their place.

pub(crate) mod fork;
#[cfg(not(loom))]
mod primitives;
mod published;

use std::cell::Cell;
use std::ops::{Deref, DerefMut};
pub(crate) use std::sync::LazyLock;
use std::sync::PoisonError;
pub(crate) use std::sync::atomic::Ordering;

#[cfg(loom)]
use loom_primitives as primitives;
pub(crate) use primitives::{AtomicBool, AtomicIsize, AtomicPtr, AtomicU32, AtomicUsize, Waiter, local};

use fork::NoFork;
pub(crate) use published::Published;

/// The atomics that stand in a `static`. They outlast a model's execution, so they are std's there too.
pub(crate) mod statics {
    pub(crate) use std::sync::atomic::{AtomicBool, AtomicPtr};
}

/// An acquire fence for the last owner of a count. ThreadSanitizer sees no fences, so it gets a `load` of the count.
#[inline(always)]
pub(crate) fn acquire<T>(load: impl FnOnce(Ordering) -> T) {
    if cfg!(thread_sanitizer) {
        load(Ordering::Acquire);
    } else {
        primitives::fence(Ordering::Acquire);
    }
}

/// A mutex without poisoning: no user code runs under a runtime lock, so a panic cannot leave one half-updated. It is
/// never held across a `fork`.
#[derive(Default)]
pub struct Mutex<T>(primitives::Mutex<T>);

/// Holds a [`Mutex`].
pub struct MutexGuard<'a, T> {
    guard: primitives::MutexGuard<'a, T>,
    _no_fork: NoFork,
}

impl<T> Mutex<T> {
    /// An unlocked mutex.
    pub const fn new(value: T) -> Self {
        Self(primitives::Mutex::new(value))
    }

    /// Waits for the mutex.
    #[inline]
    pub fn lock(&self) -> MutexGuard<'_, T> {
        let no_fork = NoFork::new();
        MutexGuard { guard: self.0.lock().unwrap_or_else(PoisonError::into_inner), _no_fork: no_fork }
    }
}

impl<T> Deref for MutexGuard<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.guard
    }
}

impl<T> DerefMut for MutexGuard<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.guard
    }
}

/// Runs a closure when dropped. Clean-up uses this, never `catch_unwind`, at which a foreign exception aborts.
pub(crate) struct Defer<F: FnMut()>(pub(crate) F);

impl<F: FnMut()> Drop for Defer<F> {
    #[inline]
    fn drop(&mut self) {
        (self.0)();
    }
}

/// Tells the optimiser that the calling branch is rare.
#[cold]
#[inline]
pub(crate) fn rarely() {}

/// Tells this thread from every other. Unlike a `ThreadId`, it can be had while a thread ends.
#[inline]
pub(crate) fn this_thread() -> ThreadKey {
    static NEXT: std::sync::atomic::AtomicUsize = std::sync::atomic::AtomicUsize::new(1);
    local!(
        static KEY: Cell<usize> = Cell::new(0);
    );
    KEY.with(|key| {
        if key.get() == 0 {
            // Relaxed: the number publishes nothing.
            key.set(NEXT.fetch_add(1, Ordering::Relaxed));
        }
        ThreadKey(key.get())
    })
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ThreadKey(usize);

impl ThreadKey {
    pub(crate) fn number(self) -> usize {
        self.0
    }
}
