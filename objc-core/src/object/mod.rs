//! Objects and classes as memory: layout, reference counts, life and death.

mod allocation;
mod any;
mod cache;
mod class;
mod constraint;
mod count;
mod declared;
mod destruction;
mod flags;
mod future;
mod headerless;
mod id;
mod layout;
pub(crate) mod nesting;
mod origin;
mod side_table;
mod tagged;
mod types;
mod uses;

pub use allocation::{DefaultBuilder, default_builder};
pub use any::{AnyObject, SharedObject};
pub(crate) use cache::{Cache, CacheKey, CacheStorage, Cached, Contents};
pub(crate) use class::Blueprint;
pub use class::Class;
pub use constraint::Constraint;
pub use count::Counting;
pub(crate) use count::Header;
pub use declared::{ClassDeclaration, DeclaredField, Inherited, Reserved, StaticClass};
pub(crate) use destruction::{BuiltIvars, for_each_despite_panics};
pub(crate) use flags::Flags;
pub use future::BoxedFuture;
pub(crate) use headerless::headerless_table_at;
pub use headerless::{FoundationMemory, forget_headerless, release_headerless};
pub use id::Id;
pub(crate) use layout::{InstanceLayout, IvarRecord, IvarStorage, with_header, with_isa};
pub(crate) use origin::RUNTIME_MARK;
pub(crate) use side_table::SideTable;
pub use tagged::{TAGGED_CLASSES, Tag};
pub(crate) use types::storage;
pub use types::{
    AllowsThreadSafeSubclass, ClassType, DeclaredClass, Extends, Holds, Immortal, Ivars, Object, ObjectType, Open,
    Shared, Threading,
};
