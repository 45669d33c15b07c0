//! `@throw`, `@try`, `@catch` and `@finally` over the system unwinder, and the same from Rust.
//!
//! A thrown object travels in a `Flight`. Anything else that unwinds (a panic, a C++ exception, `pthread_exit`) is
//! *foreign*: it runs clean-ups, `@finally` and `@catch (...)`, and goes on unharmed when they rethrow it.

mod boxing;
mod catch;
mod caught;
mod cxx;
mod flight;
mod lsda;
mod personality;
mod unwinder;

pub use catch::{Exception, catch, throw};
pub(crate) use caught::disown;

use objc_core::{AnyObject, Imp};
unsafe extern "C-unwind" {
    fn objc_retain(object: *mut AnyObject) -> *mut AnyObject;
    fn objc_release(object: *mut AnyObject);
    fn sel_registerName(name: *const std::ffi::c_char) -> *const std::ffi::c_void;
    fn class_respondsToSelector(class: *const AnyObject, selector: *const std::ffi::c_void) -> u8;
    fn objc_msg_lookup(receiver: *mut AnyObject, selector: *const std::ffi::c_void) -> Imp;
}
