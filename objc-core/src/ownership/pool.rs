//! Autorelease pools: one stack of objects per thread, in which a pool is a height.

use std::cell::RefCell;
use std::mem::ManuallyDrop;

use crate::object::{AnyObject, Id, ObjectType};
use crate::sync::Defer;

thread_local! {
    /// It has no destructor, so that it stays usable while `DRAIN_AT_EXIT` empties it.
    static PENDING: ManuallyDrop<RefCell<Vec<Id<AnyObject>>>> = const { ManuallyDrop::new(RefCell::new(Vec::new())) };
    static DRAIN_AT_EXIT: Defer<fn()> = const {
        Defer(|| {
            drain_to(0);
            PENDING.with(|pending| pending.take());
        })
    };
}

/// Runs `body`, then releases every object autoreleased meanwhile, newest first, even if it panics.
///
/// Rust callers own what methods return and need no pool; C callers do not. Without a pool, autoreleased objects are
/// released when the thread exits.
///
/// ```
/// # use objc_core::prelude::*;
/// let object = NSObject::new();
/// let weak = Id::downgrade(&object);
/// autoreleasepool(|| {
///     Id::autorelease(object);
///     assert!(weak.upgrade().is_some());
/// });
/// assert!(weak.upgrade().is_none());
/// ```
pub fn autoreleasepool<R>(body: impl FnOnce() -> R) -> R {
    let height = pool_height();
    let _drain = Defer(|| drain_to(height));
    body()
}

pub fn pool_height() -> usize {
    PENDING.with(|pending| pending.borrow().len())
}

/// How many releases of `object`, or of anything, this thread has put off.
pub fn pending_releases(object: Option<&AnyObject>) -> usize {
    let is_counted = |pending: &&Id<AnyObject>| object.is_none_or(|object| object.address() == pending.address());
    PENDING.with(|pending| pending.borrow().iter().filter(is_counted).count())
}

/// Takes back the newest autorelease, if it is of `object`.
#[inline]
pub fn take_newest(object: &AnyObject) -> Option<Id<AnyObject>> {
    PENDING.with(|pending| pending.borrow_mut().pop_if(|newest| newest.address() == object.address()))
}

pub fn drain_to(height: usize) {
    if pool_height() > height {
        release_down_to(height);
    }
}

fn release_down_to(height: usize) {
    let release_all = || {
        // One at a time, with the stack unborrowed: a release may autorelease more.
        let next = || PENDING.with(|pending| Some(pending.borrow_mut()).filter(|stack| stack.len() > height)?.pop());
        std::iter::from_fn(next).for_each(drop);
    };
    let _after_a_panic = Defer(release_all);
    release_all();
}

#[inline]
pub fn autorelease(object: Id<AnyObject>) {
    if object.header_counting().is_some() {
        PENDING.with(|pending| {
            let mut pending = pending.borrow_mut();
            if pending.capacity() == 0 {
                // Once the thread is past its last drain the object leaks, since a C caller is about to use it.
                _ = DRAIN_AT_EXIT.try_with(|_| ());
            }
            pending.push(object);
        });
    }
}

impl<T: ObjectType + ?Sized> Id<T> {
    /// Gives the handle to the innermost [`autoreleasepool`], which keeps the object until it ends.
    pub fn autorelease(this: Self) {
        autorelease(this.erase());
    }
}
