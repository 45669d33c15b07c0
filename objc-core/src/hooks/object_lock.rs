//! A lock for state that belongs to one object, which takes no atomic operation when the object is confined.

use std::cell::{RefCell, RefMut};
use std::ops::{Deref, DerefMut};

use crate::object::{AnyObject, Flags};
use crate::sync::{Mutex, MutexGuard};

impl AnyObject {
    /// Objective-C may use an object of its own on any thread, although Rust may not.
    #[inline(always)]
    pub(crate) fn crosses_threads(&self) -> bool {
        self.isa().has(Flags::THREAD_SAFE | Flags::HAS_OBJC)
    }
}

/// It has a mutex if its object [crosses threads](AnyObject::crosses_threads), and may then cross them with it.
pub(crate) struct ObjectLock<T> {
    threads: Option<Mutex<()>>,
    value: RefCell<T>,
}

pub(crate) struct ObjectLockGuard<'a, T> {
    /// First, so that it is given back while the mutex is still held.
    value: RefMut<'a, T>,
    _threads: Option<MutexGuard<'a, ()>>,
}

impl<T> ObjectLock<T> {
    pub(crate) fn new(object: &AnyObject, value: T) -> Self {
        Self { threads: object.crosses_threads().then(Mutex::default), value: RefCell::new(value) }
    }

    #[inline(always)]
    pub(crate) fn lock(&self) -> ObjectLockGuard<'_, T> {
        let threads = self.threads.as_ref().map(Mutex::lock);
        ObjectLockGuard { value: self.value.borrow_mut(), _threads: threads }
    }

    /// Locks for as long as `read` runs. It leaves a confined object's path free of the mutex's code.
    #[inline(always)]
    pub(crate) fn read<R>(&self, read: impl FnOnce(&T) -> R) -> R {
        #[inline(never)]
        fn locked<T, R>(lock: &ObjectLock<T>, read: impl FnOnce(&T) -> R) -> R {
            read(&lock.lock())
        }
        if self.threads.is_none() { read(&self.value.borrow()) } else { locked(self, read) }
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
