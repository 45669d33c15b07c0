//! The Foundation classes, written with this crate's own macros.

mod error;
mod forwarding;
mod invocation;
mod invoke;
mod method_signature;
mod number;
mod object;
mod proxy;
mod std_traits;
mod string;

pub use error::{NSError, NSErrorIvars};
pub use forwarding::MAX_TARGETS;
pub(crate) use forwarding::{forward, unrecognized};
pub use invocation::{Author, NSInvocation};
pub(crate) use invoke::bridge;
pub use method_signature::NSMethodSignature;
pub use number::NSNumber;
pub use object::{NSObject, NSObjectIvars};
pub use proxy::{NSProxy, NSProxyIvars};
pub use string::{NSString, NSStringIvars, short_strings};
