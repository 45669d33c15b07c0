//! Methods as values: signatures, and the implementations that have them.

mod arguments;

mod c_call;
mod c_entry;
mod call_site;
mod carriage;
mod data_frame;
mod declaration;
mod definition;
mod entry;
mod frame;
mod handle;
mod implementation;
mod signature;
mod slot;
mod snapshot;
mod spread;
mod values;

pub use arguments::Arguments;
pub(crate) use c_call::is_being_made_by_c;

pub use c_entry::BoundMethod;
pub(crate) use call_site::CallSiteKey;
pub use call_site::SelectorHash;
pub(crate) use carriage::{Carriage, ResultTravels, Unencoded};
pub use carriage::{Encoded, Travels, WrittenTypes, method_closure};
pub(crate) use declaration::is_same_name;
pub use declaration::{MethodDeclaration, Requirement, RequirementInfo, require_methods};
pub use definition::{Definitions, MethodDefinition, Role};
pub(crate) use entry::Interceptor;
pub(crate) use frame::{Call, Frame, MessageName};
pub use handle::{ImplementationHandle, IntoImplementation};
pub use implementation::{Imp, Implementation, MethodBody};
pub(crate) use implementation::{MethodTypes, Refusal};
pub use signature::Signature;
pub(crate) use slot::Slot;
pub use snapshot::Method;
pub(crate) use spread::Spread;
pub(crate) use values::{ValueCall, Values};
