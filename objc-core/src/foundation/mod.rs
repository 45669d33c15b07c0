//! The Foundation that is built in, written with this crate's own macros.

#[cfg(feature = "serde")]
pub(crate) mod archive;
pub(crate) mod error;
pub(crate) mod external;
mod forwarding;
mod invocation;
pub(crate) mod invocation_bytes;
mod invoke;
mod kvc;
mod kvo;
mod method_signature;
mod mutable_array;
mod names;
mod number;
mod object;
mod property;
mod proxy;
mod std_traits;
mod string;
mod untyped;

pub use error::{NSError, NSErrorIvars};
pub(crate) use forwarding::forward_invocation;
pub use invocation::{Author, NSInvocation};
pub(crate) use invoke::bridge;
pub use kvc::{Caller, Key, KeyPath, KeyedIvar, Notification, ObjcKeys, inherited_key, key, require_valid_path};
pub use kvo::{Binding, Change, MembersChange, NSKeyValueChange, ObservingOptions, Phase};
pub use method_signature::NSMethodSignature;
pub use mutable_array::MutableArray;
pub use number::NSNumber;
pub use object::{NSObject, NSObjectIvars};
pub use property::{
    Access, OrdinaryAccess, PropertyValue, Store, WeakValue, get_with, load_plain, require_plain, set_with,
    validate_with,
};
pub use proxy::{NSProxy, NSProxyIvars};
pub use string::{NSString, NSStringIvars, short_strings};
