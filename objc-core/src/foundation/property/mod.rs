//! The accessors of properties, in declared classes and in those made at run time.

mod storage;
mod synthesize;

pub use storage::{
    Access, OrdinaryAccess, Store, WeakValue, get_with, load_plain, require_plain, set_with, validate_with,
};
pub use synthesize::PropertyValue;
