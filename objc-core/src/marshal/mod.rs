//! How a Rust type crosses a message: [`Encode`] when the type is known, and [`Value`] when it is not.

pub(crate) mod boxed;
mod containers;
pub(crate) mod encode;
pub(crate) mod object_ref;
pub(crate) mod passing;
mod pointers;
mod scalars;
pub(crate) mod value;

pub(crate) use boxed::Boxed;
pub(crate) use encode::encoding_of;
pub use encode::{Encode, InC, Place, Return, import_enum, write_struct_encoding, zero_variant};
pub(crate) use object_ref::fail_with;
pub use object_ref::{AsObject, Narrows, ObjectRef};
pub use passing::ByValue;
pub(crate) use passing::{At, Unfit};
pub use pointers::Referent;
pub(crate) use scalars::encoding_of_scalar_cell;
pub use value::{Opaque, Value};
