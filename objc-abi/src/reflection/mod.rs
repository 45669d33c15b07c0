//! The functions of `<objc/runtime.h>`, a file for each kind of thing that they are about.

mod classes;
mod encodings;
mod instances;
mod ivars;
mod methods;
mod pairs;
mod properties;
mod protocols;
mod selectors;
mod shortcuts;

use std::ffi::c_int;
use std::sync::Mutex;

pub(crate) use classes::add_alias;
#[cfg(feature = "foundation")]
pub(crate) use classes::class_named;
pub(crate) use instances::{alloc_init, create_instance, dispose};
#[cfg(feature = "foundation")]
pub(crate) use ivars::all_ivars;
pub(crate) use ivars::{IvarRecord, set_ivars};
pub(crate) use methods::{MethodRecord, define};
pub(crate) use protocols::{Kind, ProtocolContents, allocate_protocol, register_protocol};
pub(crate) use selectors::{note_typed, typed_selector};

use crate::c::{Object, lock};
use crate::failure::abort;

#[unsafe(no_mangle)]
extern "C" fn objc_test_capability(capability: c_int) -> c_int {
    // Exceptions to non-fragile ivars; aliases and ARC; associations and small objects; counting autoreleases.
    matches!(capability, 0..=5 | 10 | 11 | 13 | 14 | 16).into()
}

#[unsafe(no_mangle)]
extern "C" fn objc_registerTracingHook() -> c_int {
    libc::ENOTSUP
}

static MUTATION_HANDLER: Mutex<Option<extern "C-unwind" fn(Object)>> = Mutex::new(None);

#[unsafe(no_mangle)]
extern "C" fn objc_setEnumerationMutationHandler(handler: Option<extern "C-unwind" fn(Object)>) {
    *lock(&MUTATION_HANDLER) = handler;
}

/// What `for (… in …)` calls when its collection changes.
#[unsafe(no_mangle)]
extern "C-unwind" fn objc_enumerationMutation(collection: Object) {
    let handler = *lock(&MUTATION_HANDLER);
    handler.unwrap_or_else(|| abort("a collection was changed while it was being enumerated"))(collection);
}
