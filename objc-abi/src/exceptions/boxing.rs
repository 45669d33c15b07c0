//! GNUstep's way to catch another language's exception as an object: a hook names a class that wraps it.

use objc_core::{AnyObject, Class, sel};

use super::flight::Flight;
use super::unwinder::Header;
use crate::c::{MaybeClass, hook};
use crate::send::{class_of, find, send};

hook!(_objc_class_for_boxing_foreign_exception: fn(u64) -> MaybeClass);

/// The class that would wrap a foreign exception. A panic is never wrapped, since only Rust may end one.
pub(super) fn box_class(exception_class: u64) -> MaybeClass {
    // Releases of Rust differ in the order of these bytes.
    let is_panic = [exception_class.to_le_bytes(), exception_class.to_be_bytes()].contains(b"MOZ\0RUST");
    _objc_class_for_boxing_foreign_exception.get().filter(|_| !is_panic)?(exception_class)
}

/// Hands a foreign exception to a new instance of `class`, and returns an exception that carries that instead.
///
/// # Safety
/// `class` came from [`box_class`] for `foreign`, which has reached its handler.
pub(super) unsafe fn wrap(class: &Class, foreign: *mut Header) -> *mut Header {
    // SAFETY: the hook promises a class with this method.
    unsafe { Flight::start(send!(class, "exceptionWithForeignException:", foreign)) }
}

/// Throwing a box throws what it holds: a box is known by its `rethrow` method, which does not return.
pub(super) fn rethrow_if_box(object: Option<&AnyObject>) {
    let has_rethrow = |object: &&AnyObject| find(class_of(object), sel!(rethrow)).is_some();
    if let Some(object) = _objc_class_for_boxing_foreign_exception.get().and(object).filter(has_rethrow) {
        // SAFETY: a program that sets the hook keeps this selector for its boxes.
        unsafe { send!(object, "rethrow") }
    }
}
