//! Key-value observing.
//!
//! An observation subscribes to every (object, key) that can change its value: each link of its path, and what those
//! depend on. A change to one key is then a walk over that key's subscribers, with nothing to propagate.

mod binding;
mod change;
mod change_object;
mod classic;
mod copies;
mod graph;
mod manual;
mod members_change;
mod members_reporter;
mod observation;
mod observe;
mod observed;
mod open_change;
mod open_values;
mod per_thread;
pub(super) mod policy;
mod reader;
mod root_methods;
mod route;
mod step;
mod tie;
mod tie_reporter;
mod type_check;
mod value_reporter;

pub use binding::Binding;
pub use change::{Change, ObservingOptions, Phase};
pub use change_object::NSKeyValueChange;
pub(super) use manual::change_together;
pub use members_change::MembersChange;
