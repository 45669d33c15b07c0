//! Properties, key-value coding and observing.
//!
//! An observation subscribes to every (object, key) that can change its value: each link of its path, and what those
//! depend on. A change to one key is then a walk over that key's subscribers, with nothing to propagate.

mod accessor;
mod caller;
mod change;
mod classic;
mod coding;
mod key;
mod observation;
mod observe;
mod observed;
mod open_values;
mod policy;
mod property;
mod reader;
mod root_methods;
mod route;

pub use caller::{Caller, KeyedIvar, Notification, ObjcKeys};
pub use change::{Change, ObservingOptions, Phase};
pub use classic::NSKeyValueChange;
pub use key::{Key, KeyPath, capitalized, key, require_valid_path};
pub(crate) use property::insert as insert_property;
pub use property::{
    Access, OrdinaryAccess, Property, PropertyDeclaration, PropertyValue, Store, WeakValue, get_with, load_plain,
    require_plain, set_with,
};
