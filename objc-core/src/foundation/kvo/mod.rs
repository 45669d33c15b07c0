//! Key-value observing.
//!
//! An observation subscribes to every (object, key) that can change its value: each link of its path, and what those
//! depend on. A change to one key is then a walk over that key's subscribers, with nothing to propagate.

mod change;
mod change_object;
mod classic;
mod graph;
mod manual;
mod observation;
mod observe;
mod observed;
mod open_change;
mod open_values;
pub(super) mod policy;
mod reader;
mod root_methods;
mod route;
mod step;

pub use change::{Change, ObservingOptions, Phase};
pub use change_object::NSKeyValueChange;
