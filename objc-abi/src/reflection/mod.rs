//! The functions of `<objc/runtime.h>`, with a file for each kind of thing that they are about.
//!
//! The header documents each function. A function is `unsafe` here if it asks more of its caller than the types of
//! [`crate::c`] say.

mod class_hooks;
mod classes;
mod collector;
mod encodings;
mod enumeration;
mod instances;
mod ivar_layouts;
mod ivars;
mod members;
mod methods;
mod one_object;
mod other_memory;
mod pairs;
mod properties;
mod protocol_contents;
mod protocols;
mod selectors;
mod slots;

pub(crate) use class_hooks::announce_image;
pub(crate) use classes::{add_alias, class_named};
pub(crate) use instances::{alloc_init, create_instance, dispose};
#[cfg(feature = "foundation")]
pub(crate) use ivars::all_ivars;
pub(crate) use ivars::{IvarRecord, set_ivars};
pub(crate) use methods::{MethodRecord, define, note_shadowed, objc_method};
pub(crate) use one_object::{object_addMethod_np, prototype_of};
pub(crate) use protocol_contents::{Kind, ProtocolContents};
#[cfg(feature = "foundation")]
pub(crate) use protocols::define_default_protocol;
pub(crate) use protocols::{define_protocol, defined_protocol};
pub(crate) use selectors::note_typed;
#[cfg(feature = "foundation")]
pub(crate) use selectors::typed_selector;
pub(crate) use slots::advance_cache_version;
