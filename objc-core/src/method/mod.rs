//! Methods as values: the types that pass in messages, signatures, and implementations.

mod arguments;
mod containers;
mod declaration;
mod encode;
mod entry;
mod frame;
mod held;
mod implementation;
mod object_ref;
mod passing;
mod pointers;
mod scalars;
mod signature;
mod thunk;
mod value;

pub use arguments::Arguments;
pub(crate) use arguments::for_each_arity;
pub(crate) use declaration::Role;
pub use declaration::{MethodDeclaration, Requirement, RequirementInfo, require_methods};
pub(crate) use encode::encoding_of;
pub use encode::{Encode, InC, Place, Return, import_enum, write_struct_encoding, zero_variant};
pub(crate) use entry::Interceptor;
pub(crate) use frame::{Call, Frame, MessageName};
pub(crate) use held::Held;
pub use implementation::{Imp, Implementation, IntoImplementation, MethodBody};
pub(crate) use implementation::{Pending, Refusal};
pub(crate) use object_ref::fail_with;
pub use object_ref::{AsObject, Narrows, ObjectRef};
pub use passing::ByValue;
pub(crate) use passing::{At, Unfit};
pub use pointers::Referent;
pub(crate) use scalars::encoding_of_scalar_cell;
pub use signature::{Signature, TypeInfo};
pub use value::{Opaque, Value};
