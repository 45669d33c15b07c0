//! `NSAutoreleasePool`. A pool object is the first thing in its own pool, so it goes when that does, however that ends.

use objc_core::__abi;
use objc_core::prelude::*;

use super::builtin::{Method, OBJECT, builtin};
use super::throw_invalid_argument;
use crate::arc::{Strong, push_pool, release_in_header, retain_in_header};
use crate::c::Object;
use crate::failure::OrRaise;
use crate::send::{imp, substitute};

builtin! {
    /// The height at which the pool starts, once it has been opened.
    POOL: usize = "NSAutoreleasePool", methods
}

fn methods(class: &'static Class) -> [Vec<Method>; 2] {
    // Ending a pool out of turn would release what callers still use, so Rust's `init` opens none.
    class.add_method(sel!(init), |this: &AnyObject| this.retain()).or_raise();
    substitute(class, sel!(init), imp!(open, 1));
    let instance = vec![
        (sel!(drain), c"v16@0:8", imp!(release, 1)),
        (sel!(release), c"Vv16@0:8", imp!(release, 1)),
        (sel!(retain), OBJECT, imp!(retain, 1)),
        (sel!(autorelease), OBJECT, imp!(autorelease, 1)),
    ];
    [instance, Vec::new()]
}

extern "C-unwind" fn open(this: Strong) -> Object {
    let this = POOL.fill(this, || push_pool() - 1);
    // SAFETY: the sender's reference is the pool's from here on, and `release` knows that.
    __abi::autorelease(unsafe { __abi::id_from_raw(this?) });
    this
}

/// # Safety
/// The sender owns the object, and has opened its pool, if it is open, on this thread.
unsafe extern "C-unwind" fn release(this: &'static AnyObject) {
    // SAFETY: the pool is the sender's to end. As it ends, it is the one that releases the object.
    unsafe {
        match POOL.contents(this).copied().filter(|height| __abi::pool_height() > *height) {
            Some(height) => __abi::drain_to(height),
            None => release_in_header(Some(this)),
        }
    }
}

extern "C-unwind" fn retain(this: &'static AnyObject) -> Object {
    if POOL.contents(this).is_some() {
        throw_invalid_argument("an autorelease pool cannot be retained");
    }
    retain_in_header(Some(this))
}

extern "C-unwind" fn autorelease(_: &AnyObject) {
    throw_invalid_argument("an autorelease pool cannot be autoreleased");
}
