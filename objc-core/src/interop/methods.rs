//! Compiled methods, and Rust methods as C sees them.

use std::ffi::{CStr, c_void};

use crate::error::Error;
use crate::method::{Imp, Implementation, Method};
use crate::object::{AnyObject, Class, Flags};
use crate::registry::{self, ObjcMethod, Query, ensure_initialized, register_pending_classes};
use crate::selector::{Family, Sel};

/// The selector that a `SEL` stands for.
///
/// # Safety
/// `selector` is null or a registered `SEL`.
#[inline(always)]
pub unsafe fn selector_from_c(selector: *const c_void) -> Option<Sel> {
    // SAFETY: the caller's promise.
    unsafe { Sel::from_c(selector) }
}

/// The canonical `SEL`, which is also the identity that the first word of any other holds.
#[inline(always)]
pub fn selector_to_c(selector: Sel) -> *const c_void {
    selector.as_ptr()
}

/// Bytes that are not UTF-8 are replaced.
#[inline]
pub fn register_selector(name: &CStr) -> Sel {
    Sel::register_bytes(name.to_bytes())
}

/// The name, up to any NUL in it.
pub fn selector_name(selector: Sel) -> &'static CStr {
    selector.c_name()
}

pub fn family(selector: Sel) -> Family {
    selector.family()
}

/// The IMP that `objc_msgSend` would find in the cache.
#[inline(always)]
pub fn cached_imp(class: &Class, selector: Sel) -> Option<Imp> {
    class.cached_imp(selector)
}

/// Initialises the class, asks its resolver if need be, and caches the IMP that a message runs.
pub fn find_imp(class: &'static Class, selector: Sel) -> Result<Option<Imp>, Error> {
    register_pending_classes()?;
    ensure_initialized(class)?;
    let find = || registry::lock().find_and_keep_imp(class, selector);
    // A hit keeps only the IMP, so that the cache stays small.
    match (class.cached(selector, Query::Answer) != Some(None)).then(find).flatten() {
        Some(imp) => Ok(Some(imp)),
        None => Ok(class.lookup(selector)?.and_then(|_| find())),
    }
}

/// The method that the class itself has. No resolver is asked.
pub fn own_method(class: &'static Class, selector: Sel) -> Option<Method> {
    registry::lock().own_body(class, selector).map(|body| Method::new(class, selector, body))
}

/// The encoding that a compiled method was given.
pub fn objc_types(method: &Implementation) -> Option<&'static CStr> {
    method.objc_types()
}

/// A compiled method's function, if C may call that as it is for `selector`.
pub fn objc_imp(method: &Implementation, selector: Sel) -> Option<Imp> {
    method.objc_imp(selector)
}

/// A function that takes a [`BoundMethod`](super::BoundMethod), the receiver and then the arguments, if C has the
/// method's types.
pub fn bound_entry(method: &Implementation) -> Option<*const c_void> {
    method.signature().bound_entry()
}

/// Gives the class its own method, unless it has one and `replaces` is false. Returns the one that it had.
///
/// # Safety
/// `imp` has the encoded types and follows the ownership family of the selector. If it takes the place of a method
/// that safe code may send, it is as safe as that.
pub unsafe fn define_objc(
    class: &'static Class,
    method: &ObjcMethod,
    replaces: bool,
) -> Result<Option<&'static Implementation>, Error> {
    register_pending_classes()?;
    let selector = method.selector;
    let mut runtime = registry::lock();
    let old = runtime.own_body(class, selector);
    if old.is_none() || replaces {
        // SAFETY: the caller's promise.
        unsafe { runtime.install_objc(class, method) };
        let flag = match selector.name() {
            ".cxx_construct" => Flags::CONSTRUCTS,
            ".cxx_destruct" => Flags::DESTRUCTS,
            _ => return Ok(old),
        };
        runtime.descendants(class).into_iter().for_each(|below| below.set(flag));
    }
    Ok(old)
}

/// The error for a message that nothing answers.
pub fn unrecognized(receiver: &AnyObject, selector: Sel) -> Error {
    crate::foundation::unrecognized(receiver, selector)
}
