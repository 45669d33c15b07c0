//! `<objc/objc-auto.h>`: what the garbage collector's functions do in a runtime that has none.

use std::ffi::c_void;
use std::sync::atomic::{AtomicPtr, Ordering};

use crate::c::Object;

macro_rules! without_effect {
    ($($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name() {}
    )*};
}

without_effect! {
    objc_assertRegisteredThreadWithCollector objc_clear_stack objc_collect objc_finalizeOnMainThread
    objc_registerThreadWithCollector objc_startCollectorThread objc_unregisterThreadWithCollector
}

macro_rules! never_true {
    ($($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name() -> bool {
            false
        }
    )*};
}

never_true!(objc_collectingEnabled objc_collecting_enabled objc_is_finalized);

macro_rules! swaps {
    ($($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name(old: *mut c_void, new: *mut c_void, location: &AtomicPtr<c_void>) -> bool {
            // SeqCst: C expects a full barrier.
            location.compare_exchange(old, new, Ordering::SeqCst, Ordering::SeqCst).is_ok()
        }
    )*};
}

swaps! {
    objc_atomicCompareAndSwapPtr objc_atomicCompareAndSwapPtrBarrier
    objc_atomicCompareAndSwapGlobal objc_atomicCompareAndSwapGlobalBarrier
    objc_atomicCompareAndSwapInstanceVariable objc_atomicCompareAndSwapInstanceVariableBarrier
}

macro_rules! stores {
    ($($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name(value: Object, location: &mut std::mem::MaybeUninit<Object>) -> Object {
            *location.write(value)
        }
    )*};
}

stores!(objc_assign_global objc_assign_strongCast objc_assign_weak);

/// # Safety
/// The object has an ivar for an object at `offset`.
#[unsafe(no_mangle)]
unsafe extern "C" fn objc_assign_ivar(value: Object, object: *mut Object, offset: isize) -> Object {
    // SAFETY: there is room for an object there.
    unsafe { object.byte_offset(offset).write(value) };
    value
}

#[unsafe(no_mangle)]
extern "C" fn objc_read_weak(location: &Object) -> Object {
    *location
}

/// # Safety
/// Both pointers lead to `size` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn objc_memmove_collectable(to: *mut c_void, from: *const c_void, size: usize) -> *mut c_void {
    // SAFETY: both pointers lead to `size` bytes.
    unsafe { libc::memmove(to, from, size) }
}
