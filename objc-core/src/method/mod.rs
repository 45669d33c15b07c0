//! Methods as values: signatures, and the implementations that have them.

mod arguments;
mod bytes;
mod c_call;
mod c_entry;
mod call_site;
mod declaration;
mod definition;
mod entry;
mod frame;
mod implementation;
mod signature;
mod snapshot;

pub use arguments::Arguments;
pub(crate) use arguments::for_each_arity;
pub use bytes::CValue;
pub use c_entry::{BoundMethod, set_thrower};
pub(crate) use call_site::CallSiteKey;
pub use call_site::SelectorHash;
pub(crate) use declaration::is_same_name;
pub use declaration::{MethodDeclaration, Requirement, RequirementInfo, require_methods};
pub use definition::{Definitions, MethodDefinition, Role};
pub(crate) use entry::Interceptor;
pub(crate) use frame::{Call, Frame, MessageName};
pub use implementation::{Imp, Implementation, IntoImplementation, MethodBody};
pub(crate) use implementation::{Pending, Refusal};
pub use signature::{Signature, TypeInfo};
pub use snapshot::Method;
