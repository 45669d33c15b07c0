//! Autorelease pools: one stack of objects per thread, in which a pool is a height.

use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;

use crate::object::{AnyObject, Id, ObjectType};
use crate::sync::Defer;
use crate::upcalls;

struct Pending {
    objects: RefCell<Vec<Id<AnyObject>>>,
    /// What `autorelease_marked` was last given. It is here because finding a thread-local costs a library a call.
    mark: Cell<usize>,
}

thread_local! {
    /// It has no destructor, so that it stays usable while `DRAIN_AT_EXIT` empties it.
    static PENDING: ManuallyDrop<Pending> =
        const { ManuallyDrop::new(Pending { objects: RefCell::new(Vec::new()), mark: Cell::new(0) }) };
    static DRAIN_AT_EXIT: Defer<fn()> = const { Defer(drain_at_exit) };
}

fn drain_at_exit() {
    // SAFETY: a thread-local's destructor runs as the thread ends.
    unsafe { drain_thread() }
}

/// Releases all that the thread has put off, and frees its stack.
///
/// # Safety
/// The thread is ending, and with it every pool.
pub unsafe fn drain_thread() {
    // SAFETY: no pool is in use any more.
    unsafe { drain_to(0) };
    PENDING.with(|pending| pending.objects.take());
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
    // SAFETY: this pool is ours, and those inside it have ended.
    let _drain = Defer(|| unsafe { drain_to(height) });
    body()
}

/// How many objects this thread's pools hold, which is where a new pool starts.
#[inline(never)]
pub fn pool_height() -> usize {
    PENDING.with(|pending| pending.objects.borrow().len())
}

/// How many releases of `object`, or of anything, this thread has put off.
pub fn pending_releases(object: Option<&AnyObject>) -> usize {
    let is_counted = |pending: &&Id<AnyObject>| object.is_none_or(|object| object.address() == pending.address());
    PENDING.with(|pending| pending.objects.borrow().iter().filter(is_counted).count())
}

/// Clears the mark, and takes back the newest autorelease if that is of `object` and the mark fits.
///
/// # Safety
/// Nothing else relies on that autorelease to keep the object alive.
#[inline(always)]
pub unsafe fn take_marked(object: &AnyObject, is_fitting: impl FnOnce(usize) -> bool) -> Option<Id<AnyObject>> {
    let pending = current();
    let is_marked = is_fitting(pending.mark.take());
    pending.objects.try_borrow_mut().ok()?.pop_if(|newest| is_marked && newest.address() == object.address())
}

/// The reference cannot leave the thread, since `Pending` is not `Sync`.
#[inline(always)]
fn current() -> &'static Pending {
    // SAFETY: it has no destructor, so it lasts as long as the thread, and this module keeps it for one call.
    unsafe { &*PENDING.with(|pending| std::ptr::from_ref::<Pending>(pending)) }
}

/// # Safety
/// The pools above `height` are the caller's to end: Objective-C code may be using what they keep alive.
#[inline(never)]
pub unsafe fn drain_to(height: usize) {
    if pool_height() > height {
        release_down_to(height);
    }
}

fn release_down_to(height: usize) {
    let release_all = || {
        // One at a time, with the stack unborrowed: a release may autorelease more.
        let next =
            || PENDING.with(|pending| Some(pending.objects.borrow_mut()).filter(|stack| stack.len() > height)?.pop());
        std::iter::from_fn(next).for_each(drop);
    };
    let _after_a_panic = Defer(release_all);
    release_all();
}

/// Gives the reference to the innermost pool.
#[inline]
pub fn autorelease(object: Id<AnyObject>) {
    if object.header_counting().is_some() || object.is_headerless() {
        autorelease_marked(object, 0);
    }
}

/// Autoreleases an object that has a count, and leaves `mark` for [`take_marked`].
#[inline(always)]
pub fn autorelease_marked(object: Id<AnyObject>, mark: usize) {
    // A dying object is gone before the pool is. C may autorelease one, having retained it to no effect.
    if object.is_dying() {
        return std::mem::forget(object);
    }
    let pending = current();
    pending.mark.set(mark);
    let mut objects = pending.objects.borrow_mut();
    if objects.len() == objects.capacity() {
        make_room(&mut objects);
    }
    objects.push(object);
}

#[cold]
fn make_room(objects: &mut Vec<Id<AnyObject>>) {
    if !upcalls::drain_at_thread_exit() {
        // Once the thread is past its last drain the object leaks, since its sender may be about to use it.
        _ = DRAIN_AT_EXIT.try_with(|_| ());
    }
    objects.reserve(1);
}

impl<T: ObjectType + ?Sized> Id<T> {
    /// Gives the handle to the innermost [`autoreleasepool`], which keeps the object until it ends.
    pub fn autorelease(this: Self) {
        autorelease(this.erase());
    }
}
