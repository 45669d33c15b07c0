//! The Foundation that is built in, written with this crate's own macros.

mod error;
mod forwarding;
mod invocation;
pub(crate) mod invocation_bytes;
mod invoke;
mod kvc;
mod kvo;
mod method_signature;
mod names;
mod number;
mod object;
mod property;
mod proxy;
mod std_traits;
mod string;

pub use error::{NSError, NSErrorIvars};
pub(crate) use forwarding::forward_invocation;
pub use invocation::{Author, NSInvocation};
pub(crate) use invoke::bridge;
pub use kvc::{Caller, Key, KeyPath, KeyedIvar, Notification, ObjcKeys, inherited_key, key, require_valid_path};
pub use kvo::{Change, NSKeyValueChange, ObservingOptions, Phase};
pub use method_signature::NSMethodSignature;
pub use number::NSNumber;
pub use object::{NSObject, NSObjectIvars};
pub use property::{
    Access, OrdinaryAccess, PropertyValue, Store, WeakValue, get_with, load_plain, require_plain, set_with,
};
pub use proxy::{NSProxy, NSProxyIvars};
pub use string::{NSString, NSStringIvars, short_strings};
