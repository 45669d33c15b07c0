//! Rust's values as the objects of whichever Foundation is loaded, and back. It is spoken to as C would.

mod change;
mod collections;

use objc_core::__abi;
use objc_core::prelude::*;

pub(crate) use change::{change_in, imp_for_rust_sender};
#[cfg(feature = "foundation")]
pub(crate) use change::{dictionary_of, takes_dictionary};
#[cfg(feature = "foundation")]
pub(crate) use collections::contents;
pub(crate) use collections::{object_for, set_of, value_for};

use crate::arc::retain;
use crate::c::Object;
use crate::reflection::class_named;

/// `NSRange`.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C)]
pub(crate) struct NSRange {
    pub(crate) location: usize,
    pub(crate) length: usize,
}

/// The Foundation's Objective-C class of this name.
pub(crate) fn class(name: &str) -> Option<&'static Class> {
    class_named(name).filter(|class| __abi::is_objc_class(class))
}

fn is_kind(object: &AnyObject, name: &str) -> bool {
    class(name).is_some_and(|class| object.is_kind_of(class))
}

/// # Safety
/// The object is nil or lives, and C answers for its threads.
pub(crate) unsafe fn owned(object: Object) -> Option<Id<AnyObject>> {
    // SAFETY: the reference that is counted here is the handle's.
    retain(object).map(|object| unsafe { __abi::id_from_raw(object) })
}
