//! Key-value coding: getting and setting by name.

pub(super) mod accessor;
mod caller;
pub(super) mod coding;
mod key;
pub(super) mod known_keys;
pub(super) mod operators;
pub(super) mod path;
mod root_methods;
pub(super) mod validation;
mod warm;

pub use caller::{Caller, KeyedIvar, Notification, ObjcKeys};
pub use key::{Key, KeyPath, inherited_key, key, require_valid_path};
