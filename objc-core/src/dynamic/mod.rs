//! Changing behaviour at run time: protocols, swizzling, hooks and resolvers.

mod chain;
mod dispose;
mod guard;
mod hook;
mod isa;
mod object_lock;
mod protocol;
mod protocol_builder;
mod protocol_type;
mod resolve;
mod roster;
mod swizzle;

pub(crate) use chain::{Link, Next, hook_class, hookable_signature};
pub use guard::{Guard, SharedGuard};
pub use hook::HookBody;
pub(crate) use hook::remover;
pub(crate) use isa::Ticket;
pub(crate) use object_lock::ObjectLock;
pub use protocol::{Protocol, ProtocolMethod, RegisteredProtocol, with_adopted};
pub use protocol_builder::ProtocolBuilder;
pub use protocol_type::{AdoptedBy, Conforming, ProtocolType, conforming, send_optional};
pub(crate) use resolve::resolve;
pub(crate) use roster::{Roster, Snapshot};
pub(crate) use swizzle::portable;
