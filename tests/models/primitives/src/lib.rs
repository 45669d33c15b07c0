//! What objc-core's `sync` module uses in a model.
//!
//! loom's objects last for one execution, and the runtime's for the whole process. So an atomic is loom's in the
//! execution that made it and ordinary memory afterwards, and a mutex gets a new one of loom's in each.
#![allow(missing_docs, reason = "the items are those of std, or of objc-core's `sync::primitives`")]

mod atomic;
mod local;

use std::cell::{Cell, UnsafeCell};
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, LockResult};

pub use atomic::{AtomicBool, AtomicIsize, AtomicPtr, AtomicU32, AtomicUsize};
pub use local::Local;
pub use loom;
pub use loom::sync::atomic::fence;

thread_local! {
    /// All of loom's threads share one of the system's.
    static EXECUTION: Cell<usize> = const { Cell::new(0) };
}

/// Call this at the start of each execution.
pub fn begin_execution() {
    EXECUTION.set(execution() + 1);
}

/// How many executions have begun.
pub fn execution() -> usize {
    EXECUTION.get()
}

/// A value that is made again in each execution.
pub struct PerExecution<T: 'static>(fn() -> T, Cell<Option<(usize, &'static T)>>);

// SAFETY: loom's threads take turns on one thread of the system's.
unsafe impl<T> Sync for PerExecution<T> {}
// SAFETY: loom's threads take turns on one thread of the system's.
unsafe impl<T> Send for PerExecution<T> {}

impl<T> PerExecution<T> {
    pub const fn new(make: fn() -> T) -> Self {
        Self(make, Cell::new(None))
    }
}

impl<T> Deref for PerExecution<T> {
    type Target = T;

    fn deref(&self) -> &T {
        let current = self.1.get().filter(|(made_in, _)| *made_in == execution());
        let made = current.unwrap_or_else(|| (execution(), Box::leak(Box::new(self.0()))));
        self.1.set(Some(made));
        made.1
    }
}

pub struct Mutex<T>(PerExecution<loom::sync::Mutex<()>>, UnsafeCell<T>);

// SAFETY: the lock guards the value.
unsafe impl<T: Send> Sync for Mutex<T> {}
impl<T> std::panic::RefUnwindSafe for Mutex<T> {}
impl<T> std::panic::UnwindSafe for Mutex<T> {}

impl<T> Mutex<T> {
    pub const fn new(value: T) -> Self {
        Self(PerExecution::new(Default::default), UnsafeCell::new(value))
    }

    pub fn lock(&self) -> LockResult<MutexGuard<'_, T>> {
        Ok(MutexGuard { _lock: self.0.lock().unwrap(), value: &self.1 })
    }
}

impl<T: Default> Default for Mutex<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

pub struct MutexGuard<'a, T> {
    _lock: loom::sync::MutexGuard<'a, ()>,
    value: &'a UnsafeCell<T>,
}

impl<T> Deref for MutexGuard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: the lock is held.
        unsafe { &*self.value.get() }
    }
}

impl<T> DerefMut for MutexGuard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: the lock is held.
        unsafe { &mut *self.value.get() }
    }
}

#[derive(Clone, Default)]
pub struct Waiter(Arc<(loom::sync::Mutex<bool>, loom::sync::Condvar)>);

impl Waiter {
    pub fn wait(&self) {
        let mut is_woken = self.0.0.lock().unwrap();
        while !*is_woken {
            is_woken = self.0.1.wait(is_woken).unwrap();
        }
    }

    pub fn wake(&self) {
        *self.0.0.lock().unwrap() = true;
        self.0.1.notify_all();
    }
}
