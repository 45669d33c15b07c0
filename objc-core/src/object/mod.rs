//! Objects and classes as memory: layout, reference counts, life and death.

mod any;
mod cache;
mod class;
mod constraint;
mod count;
mod declared;
mod disposal;
mod flags;
mod id;
mod layout;
mod lifecycle;
mod side_table;
mod tagged;
mod types;

pub use any::{AnyObject, SharedObject};
pub(crate) use cache::{Cache, CacheKey, CacheStorage, Cached, Contents};
pub(crate) use class::Blueprint;
pub use class::Class;
pub use constraint::Constraint;
pub use count::Counting;
pub use declared::{ClassDeclaration, DeclaredField, Inherited, Reserved, StaticClass};
pub use flags::Flags;
pub use id::Id;
pub(crate) use layout::{InstanceLayout, IvarRecord, IvarStorage};
pub use lifecycle::{DefaultBuilder, default_builder};
pub(crate) use side_table::SideTable;
pub use tagged::{TAGGED_CLASSES, Tag};
pub(crate) use types::storage;
pub use types::{
    AllowsThreadSafeSubclass, ClassType, Extends, Holds, Immortal, Ivars, Level, Object, ObjectType, Open, Shared,
    Threading,
};
