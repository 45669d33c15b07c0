//! GNUstep's way to catch another language's exception as an object: a hook names a class that wraps it.

use std::ffi::c_void;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::{mem, ptr};

use objc_core::__abi::class_of;
use objc_core::{AnyObject, Class, Imp};

use super::flight::Flight;
use super::unwinder::Header;
use super::{class_respondsToSelector, objc_msg_lookup, sel_registerName};

type Hook = Option<unsafe extern "C" fn(exception_class: u64) -> Option<&'static Class>>;

#[unsafe(export_name = "_objc_class_for_boxing_foreign_exception")]
static HOOK: AtomicPtr<()> = AtomicPtr::new(ptr::null_mut());

fn hook() -> Hook {
    // Relaxed: C assigns the hook with a plain store, before any exception needs it.
    // SAFETY: it is null or such a function.
    unsafe { mem::transmute::<*mut (), Hook>(HOOK.load(Ordering::Relaxed)) }
}

/// The class that would wrap a foreign exception. A panic is never wrapped, since only Rust may end one.
pub(super) fn box_class(exception_class: u64) -> Option<&'static Class> {
    // Releases of Rust differ in the order of these bytes.
    let is_panic = [exception_class.to_le_bytes(), exception_class.to_be_bytes()].contains(b"MOZ\0RUST");
    // SAFETY: whoever set the hook answers for it.
    hook().filter(|_| !is_panic).and_then(|hook| unsafe { hook(exception_class) })
}

/// Hands a foreign exception to a new instance of `class`, and returns an exception that carries that instead.
///
/// # Safety
/// `class` came from [`box_class`] for `foreign`, which has reached its handler.
pub(super) unsafe fn wrap(class: &Class, foreign: *mut Header) -> *mut Header {
    type Wrap = unsafe extern "C-unwind" fn(*mut AnyObject, *const c_void, *mut Header) -> *mut AnyObject;
    // SAFETY: the hook promises a class with this method.
    unsafe {
        let selector = sel_registerName(c"exceptionWithForeignException:".as_ptr());
        let wrap = mem::transmute::<Imp, Wrap>(objc_msg_lookup(class.as_ptr(), selector));
        Flight::start(wrap(class.as_ptr(), selector, foreign))
    }
}

/// Throwing a box throws what it holds: a box is known by its `rethrow` method, which does not return.
///
/// # Safety
/// `object` is nil or live.
pub(super) unsafe fn rethrow_if_box(object: *mut AnyObject) {
    type Rethrow = unsafe extern "C-unwind" fn(*mut AnyObject, *const c_void);
    // SAFETY: the caller's promise; a program that sets the hook keeps this selector for its boxes.
    unsafe {
        let Some(class) = hook().and(object.as_ref()).and_then(class_of) else { return };
        let selector = sel_registerName(c"rethrow".as_ptr());
        if class_respondsToSelector(class.as_ptr(), selector) != 0 {
            mem::transmute::<Imp, Rethrow>(objc_msg_lookup(object, selector))(object, selector);
        }
    }
}
