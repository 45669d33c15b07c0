//! Protocols: conforming to them, making them at run time, and using them as Rust types.

mod builder;
mod conformance;
mod types;

pub use builder::ProtocolBuilder;
pub use types::{AdoptedBy, Conforming, ProtocolType, conforming, send_optional};
