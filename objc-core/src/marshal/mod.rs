//! How a Rust type crosses a message: [`Encode`] when the type is known, and [`Value`] when it is not.

mod arity;
pub(crate) mod boxed;
mod bytes;
mod containers;
pub(crate) mod encode;
mod known_traits;
mod lent;
pub(crate) mod object_ref;
pub(crate) mod passing;
mod pointers;
mod scalars;
mod type_info;
mod value;
pub(crate) mod written;

pub(crate) use arity::for_each_arity;
pub(crate) use boxed::Boxed;
pub use bytes::CValue;
pub(crate) use bytes::is_valid_from_c;
pub(crate) use encode::encoding_of;
pub use encode::{Encode, InC, Place, Return, import_enum, write_struct_encoding, zero_variant};
pub(crate) use known_traits::{remember_clone, remember_error_text};
pub(crate) use object_ref::fail_with;
pub use object_ref::{AsObject, Narrows, ObjectRef};
pub use passing::ByValue;
pub(crate) use passing::{At, Unfit};
pub use pointers::Referent;
pub(crate) use scalars::encoding_of_scalar_cell;
pub use type_info::TypeInfo;
pub use value::{Opaque, Value};
