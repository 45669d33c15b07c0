//! Protocols: as records at run time, and as Rust types.

mod builder;
mod record;
mod types;

pub use builder::ProtocolBuilder;
pub use record::{Protocol, ProtocolMethod, RegisteredProtocol, with_adopted};
pub use types::{AdoptedBy, Conforming, ProtocolType, conforming, send_optional};
