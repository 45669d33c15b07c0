//! Properties: their records, and the accessors of declared and run-time classes.

mod record;
mod storage;
mod synthesize;
mod table;

pub use record::Property;
pub use storage::{Access, OrdinaryAccess, Store, WeakValue, get_with, load_plain, require_plain, set_with};
pub use synthesize::PropertyValue;
pub use table::PropertyDeclaration;
pub(crate) use table::insert;
