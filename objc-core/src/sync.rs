//! The synchronisation primitives. `tests/models` compiles the concurrent modules against loom's in their place.

use std::sync::PoisonError;
pub(crate) use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicPtr, AtomicU32, AtomicUsize, Ordering};
pub(crate) use std::sync::{LazyLock, MutexGuard};
pub(crate) use std::thread;

/// An acquire fence for the last owner of a count. ThreadSanitizer sees no fences, so it gets a `load` of the count.
#[inline(always)]
pub(crate) fn acquire<T>(load: impl FnOnce(Ordering) -> T) {
    if cfg!(thread_sanitizer) {
        load(Ordering::Acquire);
    } else {
        std::sync::atomic::fence(Ordering::Acquire);
    }
}

/// A mutex without poisoning: no user code runs under a runtime lock, so a panic cannot leave one half-updated.
#[derive(Default)]
pub(crate) struct Mutex<T>(std::sync::Mutex<T>);

impl<T> Mutex<T> {
    pub(crate) const fn new(value: T) -> Self {
        Self(std::sync::Mutex::new(value))
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) struct Condvar(std::sync::Condvar);

impl Condvar {
    pub(crate) const fn new() -> Self {
        Self(std::sync::Condvar::new())
    }

    pub(crate) fn wait<'a, T>(&self, guard: MutexGuard<'a, T>) -> MutexGuard<'a, T> {
        self.0.wait(guard).unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn notify_all(&self) {
        self.0.notify_all();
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
