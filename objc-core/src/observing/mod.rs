//! Properties, key-value coding and observing.

mod key;
mod property;

pub mod prelude {}

pub mod public {
    pub use super::key::Key;
    pub use super::property::{Property, PropertyValue};
}

pub mod support {
    pub use super::key::key;
    pub use super::property::{
        Access, OrdinaryAccess, PropertyDeclaration, Store, WeakValue, get_with, load_plain, set_with,
    };
}
