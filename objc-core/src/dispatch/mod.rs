//! Sending messages.

pub(crate) mod forward;
mod methods;
mod new;
mod overrides;
mod resolve;
mod route;
mod send;
mod typed;

pub use new::DefaultObject;
pub use overrides::{
    OverridesNamesake, check_override, check_requirement, is_inherited, require_override, require_provided,
};
pub(crate) use resolve::is_resolving;
pub use route::{Dynamic, ErasedView, Initializer, Known, Receiver, SuperOf, Target, Typed};
pub use send::Panic;
pub(crate) use send::{deliver, deliver_again};
pub use typed::send_typed;
