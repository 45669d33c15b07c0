//! The functions that only GCC's `<objc/runtime.h>` has, apart from those about selectors and encodings.

use std::ffi::c_void;

use objc_core::{Class, Imp};

use super::methods::MethodRecord;
use crate::c::{CSel, MaybeClass, Object};
use crate::failure::abort;

fn or_abort(memory: *mut c_void) -> *mut c_void {
    if memory.is_null() { abort("out of memory") } else { memory }
}

#[unsafe(no_mangle)]
extern "C" fn objc_malloc(size: usize) -> *mut c_void {
    // SAFETY: `malloc` takes any size.
    or_abort(unsafe { libc::malloc(size.max(1)) })
}

/// Only a garbage collector would treat this memory differently.
#[unsafe(no_mangle)]
extern "C" fn objc_atomic_malloc(size: usize) -> *mut c_void {
    objc_malloc(size)
}

#[unsafe(no_mangle)]
extern "C" fn objc_calloc(count: usize, size: usize) -> *mut c_void {
    // SAFETY: `calloc` takes any sizes.
    or_abort(unsafe { libc::calloc(count.max(1), size.max(1)) })
}

/// # Safety
/// `memory` is null or came from `malloc`, and is not used again.
#[unsafe(no_mangle)]
unsafe extern "C" fn objc_realloc(memory: *mut c_void, size: usize) -> *mut c_void {
    // SAFETY: the memory is `malloc`'s.
    or_abort(unsafe { libc::realloc(memory, size.max(1)) })
}

/// # Safety
/// `memory` is null or came from `malloc`, and is not used again.
#[unsafe(no_mangle)]
unsafe extern "C" fn objc_free(memory: *mut c_void) {
    // SAFETY: the memory is `malloc`'s.
    unsafe { libc::free(memory) }
}

/// It speaks to a garbage collector, and there is none.
#[unsafe(no_mangle)]
extern "C" fn class_ivar_set_gcinvisible(_: Option<&Class>) {}

// These three are in no header any more, but older programs declare them for themselves.

#[unsafe(no_mangle)]
extern "C-unwind" fn get_imp(class: MaybeClass, selector: CSel) -> Option<Imp> {
    super::methods::class_getMethodImplementation(class, selector)
}

#[unsafe(no_mangle)]
extern "C-unwind" fn method_get_imp(method: Option<&MethodRecord>) -> Option<Imp> {
    method?.imp()
}

#[unsafe(no_mangle)]
extern "C" fn nil_method(receiver: Object) -> Object {
    receiver
}
