//! The functions of `<objc/runtime.h>`, with a file for each kind of thing that they are about.
//!
//! The header documents each function. A function is `unsafe` here if it asks more of its caller than the types of
//! [`crate::c`] say.

mod class_hooks;
mod classes;
mod collector;
mod deferred;
mod encodings;
mod enumeration;
mod gcc_functions;
mod gcc_protocols;
mod headerless;
mod instances;
mod ivar_layouts;
mod ivars;
mod members;
mod methods;
mod name_cache;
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
pub(crate) use deferred::{do_or_defer, require_methods, start_deferring};
pub(crate) use gcc_protocols::{CProtocol, GccProtocol};
pub(crate) use instances::{alloc_init, create_instance, dispose};
pub(crate) use ivars::{GccIvar, IvarRecord, add_ivar, all_ivars, set_gcc_ivars, set_isa_ivar, set_ivars};
pub(crate) use methods::{MethodRecord, define, define_emitted, objc_method};
pub(crate) use one_object::{object_addMethod_np, prototype_of};
pub(crate) use pairs::build as build_pair;
pub(crate) use protocol_contents::{Kind, ProtocolContents};
#[cfg(feature = "foundation")]
pub(crate) use protocols::define_default_protocol;
pub(crate) use protocols::{define_protocol, defined_protocol};
pub(crate) use selectors::note_typed;
#[cfg(feature = "foundation")]
pub(crate) use selectors::typed_selector;
pub(crate) use slots::advance_cache_version;
