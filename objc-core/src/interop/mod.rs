//! All that knows about Objective-C code.
//!
//! An Objective-C class is an ordinary [`Class`](crate::Class), built in the place where clang emitted it. Its methods
//! are ordinary [`Implementation`](crate::Implementation)s around a C function, which safe code may call only once a
//! Rust declaration has given their types.

pub(crate) mod blocks;
pub(crate) mod c_frame;
pub(crate) mod classes;
mod dealloc;
pub(crate) mod external;
mod foreign;
mod frameworks;
pub(crate) mod headerless;
pub(crate) mod hidden;
mod init_once;
pub(crate) mod libobjc;
pub(crate) mod methods;
pub(crate) mod namesakes;
mod objc_methods;
pub(crate) mod objects;
pub(crate) mod protocols;
mod shortcuts;

pub(crate) use dealloc::{construct_ivars, send_dealloc, send_reserved};
pub(crate) use external::{are_loads_held, is_foundation_awaited, keep_count_in_header, require_foundation};
pub(crate) use foreign::{bind_foreign_classes, declare_objc_method, foreign_class};
pub(crate) use frameworks::{Reach, have_one_framework_class, may_be_singleton, require_instantiable, require_vouched};
pub(crate) use init_once::{note_allocated, require_uninitialized};
pub(crate) use libobjc::{advance_cache_version, contain, drain_at_thread_exit, imp_of, require_methods, throw};
pub(crate) use namesakes::is_namesake;
pub use objc_methods::ObjcMethod;
