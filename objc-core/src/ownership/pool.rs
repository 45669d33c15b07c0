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
pub fn autoreleasepool<R>(body: impl FnOnce() -> R) -> R {
    let height = PENDING.with(|pending| pending.borrow().len());
    let _drain = Defer(|| drain_to(height));
    body()
}

fn drain_to(height: usize) {
    let release_all = || {
        // One at a time, with the stack unborrowed: a release may autorelease more.
        let next = || PENDING.with(|pending| Some(pending.borrow_mut()).filter(|stack| stack.len() > height)?.pop());
        std::iter::from_fn(next).for_each(drop);
    };
    let _after_a_panic = Defer(release_all);
    release_all();
}

pub(crate) fn autorelease(object: Id<AnyObject>) {
    if object.retain_count().is_some() {
        // Once the thread is past its last drain the object leaks, since a C caller is about to use it.
        _ = DRAIN_AT_EXIT.try_with(|_| ());
        PENDING.with(|pending| pending.borrow_mut().push(object));
    }
}

impl<T: ObjectType + ?Sized> Id<T> {
    /// Gives the handle to the innermost [`autoreleasepool`], which keeps the object until it ends.
    pub fn autorelease(this: Self) {
        autorelease(this.erase());
    }
}
