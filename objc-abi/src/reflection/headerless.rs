//! Objects of classes compiled for GCC's runtime. They are plain memory, which a Foundation allocates itself.
//!
//! gnustep-base gives new memory its class with `object_setClass`, and calls that again with an address that is no
//! class just before it frees the memory. So that function sees each object begin and end.

use std::ffi::c_void;
use std::ptr;

use objc_core::{__abi, AnyObject, Class};

use crate::c::Object;
use crate::failure::abort;

/// An instance that `free` can take, with nothing in front of it.
pub(super) fn create(class: &'static Class, extra_bytes: usize) -> Object {
    super::require_methods(class);
    // SAFETY: `calloc` takes any size, and the memory is an instance once it has its isa.
    unsafe {
        let memory = libc::calloc(1, class.instance_size().checked_add(extra_bytes)?).cast::<AnyObject>();
        let object = memory.as_ref()?;
        set_class(memory, class);
        Some(object)
    }
}

/// # Safety
/// The object came from [`create`] or from `malloc`, and is not used again.
pub(super) unsafe fn dispose(object: &AnyObject) {
    // SAFETY: nothing uses the object again, and its memory is `malloc`'s.
    unsafe {
        __abi::forget_headerless(object.as_ptr().addr());
        libc::free(object.as_ptr().cast());
    }
}

/// # Safety
/// The object has `extra_bytes` after its ivars, and no other thread is writing it.
pub(super) unsafe fn copy(original: &AnyObject, extra_bytes: usize) -> Object {
    let (copy, isa) = (create(original.class(), extra_bytes)?, size_of::<usize>());
    let after_isa = |object: &AnyObject| object.as_ptr().cast::<u8>().wrapping_add(isa);
    // SAFETY: both are instances of the class with `extra_bytes` after their ivars.
    unsafe {
        after_isa(copy).copy_from_nonoverlapping(after_isa(original), copy.isa().instance_size() + extra_bytes - isa)
    };
    Some(copy)
}

/// Returns the first word as it was, which on a stack need not have been a class.
///
/// # Safety
/// `memory` has no header, and has what the methods of `class` expect. Its first word is zero if it is new.
#[inline(always)]
pub(super) unsafe fn set_class(memory: *mut AnyObject, class: &'static Class) -> *const c_void {
    // SAFETY: the first word is the caller's to give. Whatever was at a new object's address is gone.
    unsafe {
        if __abi::has_headerless_attachments(memory.addr()) {
            if memory.cast::<usize>().read() != 0 {
                return ptr::from_ref(__abi::visible_class(__abi::force_class(&*memory, class))).cast();
            }
            __abi::forget_headerless(memory.addr());
        }
        memory.cast::<*const c_void>().replace(ptr::from_ref(class).cast())
    }
}

/// Writes a word that is no class over the isa of an object whose memory is about to be freed, and returns the isa.
///
/// # Safety
/// The object is no tagged pointer, and is not used again.
#[inline(always)]
pub(super) unsafe fn poison(object: &AnyObject, word: *const c_void) -> *const c_void {
    if !__abi::is_headerless_class(object.isa()) {
        refuse_to_free(object);
    }
    // SAFETY: nothing uses the object again.
    unsafe {
        __abi::forget_headerless(object.as_ptr().addr());
        object.as_ptr().cast::<*const c_void>().replace(word)
    }
}

#[cold]
fn refuse_to_free(object: &AnyObject) -> ! {
    abort(format_args!("an instance of {} is the runtime's to free; send `dealloc` to its superclass", object.class()))
}
