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

pub use caller::{Caller, CompiledKeys, KeyedIvar, Notification};
pub use key::capitalized;
pub(crate) use property::{Property, insert as insert_property};

pub mod prelude {
    pub use super::change::{Change, ObservingOptions};
    pub use super::classic::NSKeyValueChange;
    pub use super::observe::ThreadSafeObserving;
}

pub mod public {
    pub use super::change::Phase;
    pub use super::key::{Key, KeyPath};
    pub use super::prelude::*;
    pub use super::property::{Property, PropertyValue};
}

pub mod support {
    pub use super::key::key;
    pub use super::property::{
        Access, OrdinaryAccess, PropertyDeclaration, Store, WeakValue, get_with, load_plain, set_with,
    };
}
