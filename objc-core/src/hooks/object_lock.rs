//! A lock for state that belongs to one object, which takes no atomic operation when the object is confined.

use std::cell::{RefCell, RefMut};
use std::ops::{Deref, DerefMut};

use crate::object::{AnyObject, Flags};
use crate::sync::{Mutex, MutexGuard};

impl AnyObject {
    /// Whether its locks are taken as shared. Objective-C may use a compiled object on any thread, although Rust may not.
    #[inline(always)]
    pub(crate) fn crosses_threads(&self) -> bool {
        self.isa().has(Flags::THREAD_SAFE | Flags::HAS_OBJC)
    }
}

/// It is not `Sync`. Code that lets several threads reach one promises that they all lock it as shared.
#[derive(Default)]
pub(crate) struct ObjectLock<T> {
    threads: Mutex<()>,
    value: RefCell<T>,
}

pub(crate) struct ObjectLockGuard<'a, T> {
    /// First, so that it is given back while the mutex is still held.
    value: RefMut<'a, T>,
    _threads: Option<MutexGuard<'a, ()>>,
}

impl<T> ObjectLock<T> {
    pub(crate) fn new(value: T) -> Self {
        Self { threads: Mutex::new(()), value: RefCell::new(value) }
    }

    #[inline(always)]
    pub(crate) fn lock(&self, is_shared: bool) -> ObjectLockGuard<'_, T> {
        let threads = is_shared.then(|| self.threads.lock());
        ObjectLockGuard { value: self.value.borrow_mut(), _threads: threads }
    }

    pub(crate) fn get_mut(&mut self) -> &mut T {
        self.value.get_mut()
    }
}

impl<T> Deref for ObjectLockGuard<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for ObjectLockGuard<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}
