//! Every table of classes, methods, protocols and properties, behind one lock, and the ways that classes come to exist.
//!
//! The lock guards changes and cache fills only: a warm send never takes it, and no user code runs under it.

mod accessors;
mod closures;
mod collection;
mod declarations;
mod gate;
#[cfg(feature = "plugins")]
pub(crate) mod image;
mod initialize;
mod ivar;
#[cfg(feature = "plugins")]
mod likeness;
mod listing;
mod load;
mod lookup;
mod methods;
mod names;
mod pair;
mod properties;
mod property;
mod protocol;
mod protocols;
mod realize;
#[cfg(feature = "plugins")]
mod reload;
mod retire;
mod runtime;
#[cfg(test)]
mod shortcut_tests;
mod stored_list;
#[cfg(feature = "plugins")]
mod together;

pub(crate) use accessors::{AccessorKind, Generation};
pub(crate) use closures::SlotUse;
pub use collection::announce;
pub(crate) use collection::unsettle;
pub(crate) use declarations::Source;
pub use declarations::{Declaration, Export, MethodBlock, PluginDeclaration};
pub(crate) use gate::{forget_other_threads, rewrite_in_turn};
pub(crate) use initialize::ensure_initialized;
pub use ivar::Ivar;
pub(crate) use load::{register_late_classes, register_pending_classes};
pub(crate) use lookup::Query;
pub(crate) use methods::{Entry, IfDefined, define, require_unreserved};
pub use pair::ClassPair;
pub(crate) use pair::require_valid_name;
pub use properties::{PropertyDeclaration, PropertyExtras, StoredField};
pub(crate) use property::require_valid_property_name;
pub use property::{Property, capitalized};
pub use protocol::{Protocol, ProtocolMethod, with_adopted};
pub(crate) use protocols::protocol_class;
pub(crate) use realize::{realize, run_constructed, run_finalizer};
pub(crate) use retire::retire;
pub(crate) use runtime::{Runtime, current, lock};
pub use stored_list::{ListCell, Span, StoredList};
