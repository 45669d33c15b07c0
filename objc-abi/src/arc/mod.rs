//! Ownership in C: what ARC, synthesised accessors and `@synchronized` compile to.

mod accessors;
mod associated;
mod pools;
mod returns;
mod stripes;
mod weak;

use std::ffi::{c_int, c_void};

use objc_core::__abi::{self, Ordinary, counts_by_message};
use objc_core::{AnyObject, sel};

pub(crate) use pools::autorelease;
#[cfg(feature = "foundation")]
pub(crate) use pools::objc_autoreleasePoolPush as push_pool;
pub(crate) use weak::WeakSlot;

use crate::c::Object;
use crate::send::{class_of, find, send};

#[inline(always)]
pub(crate) fn retain(object: Option<&AnyObject>) -> Option<&AnyObject> {
    #[inline(never)]
    fn otherwise(object: &AnyObject) -> Option<&AnyObject> {
        // SAFETY: `retain` takes nothing and returns an object.
        if counts_by_message(object) { unsafe { send!(object, "retain") } } else { Some(object) }
    }
    let Some(ordinary) = Ordinary::new(object?) else { return otherwise(object?) };
    // SAFETY: C releases what it retains.
    unsafe { ordinary.retain() };
    object
}

/// # Safety
/// The caller owns a reference.
#[inline(always)]
pub(crate) unsafe fn release(object: Option<&AnyObject>) {
    /// # Safety
    /// The caller owns a reference.
    #[inline(never)]
    unsafe fn otherwise(object: &AnyObject) {
        if counts_by_message(object) {
            // SAFETY: `release` takes and returns nothing, and gives up the caller's reference.
            unsafe { send!(object, "release") }
        }
    }
    let Some(object) = object else { return };
    // SAFETY: the caller owns a reference, which an ordinary object counts in its header.
    unsafe { Ordinary::new(object).map_or_else(|| otherwise(object), |ordinary| ordinary.release()) }
}

/// What a root class's `retain` does.
#[unsafe(export_name = "objc_retain_fast_np")]
pub(crate) extern "C-unwind" fn retain_in_header(object: Object) -> Object {
    if let Some(counted) = Ordinary::regardless(object?) {
        // SAFETY: C releases what it retains.
        unsafe { counted.retain() };
    }
    object
}

/// What a root class's `release` does.
///
/// # Safety
/// The caller owns a reference that is counted in the header.
#[unsafe(export_name = "objc_release_fast_np")]
pub(crate) unsafe extern "C-unwind" fn release_in_header(object: Object) {
    if let Some(counted) = object.and_then(Ordinary::regardless) {
        // SAFETY: the caller owns a reference that is counted in the header.
        unsafe { counted.release() }
    }
}

/// A copy that the caller owns.
pub(crate) fn copy(object: Object) -> Object {
    // SAFETY: `copyWithZone:` takes a zone and `copy` nothing, and both return an object.
    unsafe {
        match find(class_of(object?), sel!(copyWithZone:)) {
            Some(_) => send!(object?, "copyWithZone:", std::ptr::null_mut::<c_void>()),
            None => send!(object?, "copy"),
        }
    }
}

/// The object or, for a block on the stack, a copy that lasts until the innermost pool ends.
pub(crate) fn off_the_stack(object: Object) -> Object {
    if __abi::is_on_stack(object?) { autorelease(copy(object)) } else { object }
}

/// Holds every spin lock, so that a fork copies none that another thread has.
pub(crate) fn hold_spin_locks() -> impl Sized {
    (weak::LOCKS.lock_all(), accessors::OBJECT_LOCKS.lock_all(), accessors::STRUCT_LOCKS.lock_all())
}

/// A reference that C owns through us, on whichever threads it uses the object.
#[repr(transparent)]
pub(crate) struct Strong(pub(crate) &'static AnyObject);

// SAFETY: only C puts an object here or takes it out, and C answers for its threads.
unsafe impl Send for Strong {}
// SAFETY: a shared one only lends the object back to C.
unsafe impl Sync for Strong {}

impl Strong {
    pub(crate) fn retaining(object: &'static AnyObject) -> Self {
        Self(retain(Some(object)).unwrap_or(object))
    }
}

impl Clone for Strong {
    fn clone(&self) -> Self {
        Self::retaining(self.0)
    }
}

impl Drop for Strong {
    fn drop(&mut self) {
        // SAFETY: this owns a reference.
        unsafe { release(Some(self.0)) }
    }
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_retain(object: Object) -> Object {
    retain(object)
}

/// # Safety
/// The caller owns a reference.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn objc_release(object: Object) {
    // SAFETY: the caller owns a reference.
    unsafe { release(object) }
}

/// # Safety
/// `location` holds nil or a reference that it owns.
#[unsafe(export_name = "objc_storeStrong")]
pub(crate) unsafe extern "C-unwind" fn store_strong(location: *mut Object, value: Object) -> Object {
    let value = retain(value);
    // SAFETY: the location owns what it holds.
    unsafe { release(location.replace(value)) };
    value
}

/// Says whether that was the last reference, after which the caller sends `dealloc` itself.
///
/// # Safety
/// The caller owns a reference that is counted in the header.
#[unsafe(no_mangle)]
unsafe extern "C" fn objc_release_fast_no_destroy_np(object: Object) -> bool {
    // SAFETY: the caller owns a reference, and ends the object if that was the last.
    object.and_then(Ordinary::regardless).is_some_and(|counted| unsafe { counted.release_without_destroying() })
}

#[unsafe(no_mangle)]
extern "C" fn object_getRetainCount_np(object: Object) -> usize {
    object.map_or(0, |object| object.retain_count().unwrap_or(usize::MAX))
}

#[unsafe(no_mangle)]
extern "C" fn objc_sync_enter(object: Object) -> c_int {
    if let Some(object) = object {
        __abi::enter_lock(object.as_ptr().addr());
    }
    0
}

#[unsafe(no_mangle)]
extern "C" fn objc_sync_exit(object: Object) -> c_int {
    const NOT_OWNING_THREAD: c_int = -1;
    // SAFETY: C pairs this call with its `objc_sync_enter`.
    if object.is_none_or(|object| unsafe { __abi::exit_lock(object.as_ptr().addr()) }) { 0 } else { NOT_OWNING_THREAD }
}
