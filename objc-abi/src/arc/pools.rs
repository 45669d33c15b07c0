//! `@autoreleasepool`, on the stack that Rust's pools use.

use std::cell::Cell;
use std::ffi::c_ulong;
use std::sync::atomic::{AtomicBool, Ordering};

use objc_core::{__abi, AnyObject};

use super::{counts_by_message, retain};
use crate::c::Object;
use crate::failure::abort;
use crate::send::send;

/// Whether C has ever pushed a pool.
static HAS_POOLS: AtomicBool = AtomicBool::new(false);

/// Puts off the release of a reference that C has given up.
#[inline]
pub(crate) fn autorelease(object: Option<&AnyObject>) -> Option<&AnyObject> {
    if counts_by_message(object?) {
        return autorelease_by_message(object?);
    }
    // SAFETY: the reference is the pool's from here on.
    __abi::autorelease(unsafe { __abi::id_from_raw(object?) });
    object
}

/// GNUstep's runtime sends `autorelease` only until there has been a pool. So the method of a root class that was
/// written for it may call `objc_autorelease`, which must not send it again.
#[inline(never)]
fn autorelease_by_message(object: &AnyObject) -> Option<&AnyObject> {
    thread_local! {
        static IS_SENDING: Cell<bool> = const { Cell::new(false) };
    }
    struct Sending(bool);
    impl Drop for Sending {
        fn drop(&mut self) {
            IS_SENDING.set(self.0);
        }
    }

    let root = || std::iter::successors(Some(object.isa()), |class| class.superclass()).last();
    // Relaxed: the flag publishes nothing.
    let is_sent = !(HAS_POOLS.load(Ordering::Relaxed) || IS_SENDING.get()) || !root().is_some_and(__abi::is_objc_class);
    // SAFETY: `autorelease` takes nothing and returns an object; either way the reference is the pool's from here on.
    unsafe {
        if is_sent {
            let _sending = Sending(IS_SENDING.replace(true));
            return send!(object, "autorelease");
        }
        __abi::autorelease(__abi::id_from_raw(object));
    }
    Some(object)
}

/// A pool's token is one more than its height, so that it is never null.
#[unsafe(no_mangle)]
pub(crate) extern "C" fn objc_autoreleasePoolPush() -> usize {
    // Relaxed: the flag publishes nothing. It is read first, so that threads do not all write its line.
    if !HAS_POOLS.load(Ordering::Relaxed) {
        HAS_POOLS.store(true, Ordering::Relaxed);
    }
    __abi::pool_height() + 1
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_autoreleasePoolPop(token: usize) {
    match token.checked_sub(1).filter(|height| *height <= __abi::pool_height()) {
        // SAFETY: C is ending a pool that it pushed.
        Some(height) => unsafe { __abi::drain_to(height) },
        None => abort(format_args!("the autorelease pool {token:#x} is not open on this thread")),
    }
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_autorelease(object: Object) -> Object {
    autorelease(object)
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_retainAutorelease(object: Object) -> Object {
    autorelease(retain(object))
}

#[unsafe(no_mangle)]
extern "C" fn objc_arc_autorelease_count_np() -> c_ulong {
    __abi::pending_releases(None) as c_ulong
}

#[unsafe(no_mangle)]
extern "C" fn objc_arc_autorelease_count_for_object_np(object: Object) -> c_ulong {
    object.map_or(0, |object| __abi::pending_releases(Some(object))) as c_ulong
}
