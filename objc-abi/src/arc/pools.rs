//! `@autoreleasepool`, on the stack that Rust's pools use.

use std::ffi::c_ulong;

use objc_core::{__abi, AnyObject};

use super::{counts_by_message, retain};
use crate::c::Object;
use crate::failure::abort;
use crate::send::send;

/// Puts off the release of a reference that C has given up.
#[inline]
pub(crate) fn autorelease(object: Option<&AnyObject>) -> Option<&AnyObject> {
    // SAFETY: `autorelease` takes nothing and returns an object; the reference is the pool's from here on.
    unsafe {
        if counts_by_message(object?) {
            return send!(object?, "autorelease");
        }
        __abi::autorelease(__abi::id_from_raw(object?));
    }
    object
}

/// A pool's token is one more than its height, so that it is never null.
#[unsafe(no_mangle)]
extern "C" fn objc_autoreleasePoolPush() -> usize {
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
