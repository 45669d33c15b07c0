//! What `objc-abi` needs from the runtime to adopt classes compiled from Objective-C. None of this is public API.
//!
//! A compiled class is an ordinary [`Class`](crate::Class), built in the place where clang emitted it. Its methods are
//! ordinary [`Implementation`](crate::Implementation)s around a C function, which safe code may call only once a Rust
//! declaration has given their types.

mod blocks;
mod classes;
mod methods;
mod objects;
mod properties;
mod protocols;
mod signatures;

pub use blocks::*;
pub use classes::*;
pub use methods::*;
pub use objects::*;
pub use properties::*;
pub use protocols::*;
pub use signatures::*;

pub use crate::foundation::{MAX_TARGETS as MAX_FORWARDING_TARGETS, short_strings};
pub use crate::method::{BoundMethod, set_thrower};
pub use crate::object::{Flags, TAGGED_CLASSES};
pub use crate::observing::{Caller, KeyedIvar, Notification, ObjcKeys, capitalized, require_valid_path};
pub use crate::ownership::{
    autorelease, autorelease_marked, drain_to, enter_lock, exit_lock, pending_releases, pool_height, take_marked,
    weak_from_raw, weak_into_raw,
};
pub use crate::protocol::with_adopted;
pub use crate::registry::{Export, ObjcMethod, set_imp_maker};
pub use crate::selector::Family;
