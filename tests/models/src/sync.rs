//! objc-core's `sync`, made of loom's primitives.

#[path = "../../../objc-core/src/sync.rs"]
#[allow(unused_imports, reason = "only what does not synchronise is taken from it")]
mod real;

use std::cell::{Cell, UnsafeCell};
use std::mem;
use std::ops::{Deref, DerefMut};

/// Ordinary memory: loom fails if a write and another access to it are not ordered.
pub(crate) use loom::cell::Cell as Plain;
pub(crate) use loom::sync::atomic::{AtomicBool, AtomicPtr, Ordering};
pub(crate) use loom::thread;
pub(crate) use real::{Defer, rarely};

// All of loom's threads share one of the system's.
thread_local! {
    static EXECUTION: Cell<usize> = const { Cell::new(0) };
    static IS_SWAPPED: Cell<bool> = const { Cell::new(false) };
}

/// Explores `model`, and returns how many executions that took.
///
/// loom looks only at an object's latest access for a reason to reorder, so what it finds depends on which thread
/// goes first. Each gets a turn.
pub(crate) fn explore(model: fn()) -> usize {
    let before = EXECUTION.get();
    for is_swapped in [false, true] {
        IS_SWAPPED.set(is_swapped);
        loom::model(move || {
            EXECUTION.set(EXECUTION.get() + 1);
            model();
        });
    }
    EXECUTION.get() - before
}

/// Runs the two on a thread each, and waits for both.
pub(crate) fn race<A: 'static, B: 'static>(one: impl FnOnce() -> A, other: impl FnOnce() -> B) -> (A, B) {
    if IS_SWAPPED.get() {
        let (other, one) = beside(other, one);
        (one, other)
    } else {
        beside(one, other)
    }
}

fn beside<A, B: 'static>(here: impl FnOnce() -> A, spawned: impl FnOnce() -> B) -> (A, B) {
    // SAFETY: the thread is joined before its borrows end, and after a failure loom never resumes it.
    let spawned = unsafe { mem::transmute::<Box<dyn FnOnce() -> B + '_>, Box<dyn FnOnce() -> B>>(Box::new(spawned)) };
    let thread = thread::spawn(spawned);
    (here(), thread.join().unwrap())
}

/// Lets threads share a value without a count, whose ordering could hide a missing one.
pub(crate) fn immortal<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

pub(crate) fn acquire<T>(_: impl FnOnce(Ordering) -> T) {
    loom::sync::atomic::fence(Ordering::Acquire);
}

/// Made again in each execution, since loom's objects last for only one.
pub(crate) struct LazyLock<T: 'static>(fn() -> T, Cell<Option<(usize, &'static T)>>);

// SAFETY: loom's threads take turns, and never within `deref`.
unsafe impl<T> Sync for LazyLock<T> {}

impl<T> LazyLock<T> {
    pub(crate) const fn new(make: fn() -> T) -> Self {
        Self(make, Cell::new(None))
    }
}

impl<T> Deref for LazyLock<T> {
    type Target = T;

    fn deref(&self) -> &T {
        let current = self.1.get().filter(|(execution, _)| *execution == EXECUTION.get());
        let made = current.unwrap_or_else(|| (EXECUTION.get(), immortal(self.0())));
        self.1.set(Some(made));
        made.1
    }
}

/// loom's mutex with a `const` constructor. The value in a static one carries over to the next execution.
pub(crate) struct Mutex<T>(LazyLock<loom::sync::Mutex<()>>, UnsafeCell<T>);

// SAFETY: the lock guards the value.
unsafe impl<T: Send> Sync for Mutex<T> {}

impl<T> Mutex<T> {
    pub(crate) const fn new(value: T) -> Self {
        Self(LazyLock::new(Default::default), UnsafeCell::new(value))
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, T> {
        MutexGuard(self.0.lock().unwrap(), &self.1)
    }
}

impl<T: Default> Default for Mutex<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

pub(crate) struct MutexGuard<'a, T>(loom::sync::MutexGuard<'a, ()>, &'a UnsafeCell<T>);

impl<T> Deref for MutexGuard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: the lock is held.
        unsafe { &*self.1.get() }
    }
}

impl<T> DerefMut for MutexGuard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: the lock is held.
        unsafe { &mut *self.1.get() }
    }
}

pub(crate) struct Condvar(LazyLock<loom::sync::Condvar>);

impl Condvar {
    pub(crate) const fn new() -> Self {
        Self(LazyLock::new(Default::default))
    }

    pub(crate) fn wait<'a, T>(&self, guard: MutexGuard<'a, T>) -> MutexGuard<'a, T> {
        MutexGuard(self.0.wait(guard.0).unwrap(), guard.1)
    }

    pub(crate) fn notify_all(&self) {
        self.0.notify_all();
    }
}

/// Dropping it checks that every use of it, on any thread, happened before.
#[derive(Default)]
pub(crate) struct AtomicUsize(loom::sync::atomic::AtomicUsize);

impl AtomicUsize {
    #[track_caller]
    pub(crate) fn new(value: usize) -> Self {
        Self(value.into())
    }
}

impl Deref for AtomicUsize {
    type Target = loom::sync::atomic::AtomicUsize;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl Drop for AtomicUsize {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.0.with_mut(|_| ());
        }
    }
}

pub(crate) struct AtomicIsize(loom::sync::atomic::AtomicIsize);

impl AtomicIsize {
    #[track_caller]
    pub(crate) fn new(value: isize) -> Self {
        Self(value.into())
    }

    pub(crate) fn as_ptr(&self) -> *mut isize {
        panic!("a thread-safe object was counted without atomics")
    }
}

impl Deref for AtomicIsize {
    type Target = loom::sync::atomic::AtomicIsize;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}
