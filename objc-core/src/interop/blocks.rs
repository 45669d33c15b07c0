//! What a typed block needs in order to pass values as methods do.

use crate::error::{Error, ErrorKind};
use crate::marshal::{At, InC, Return};
use crate::method::Signature;

/// An argument or result of a block: a type that passes in messages and borrows nothing, even as `&'static T`.
///
/// # Safety
/// Only objc-core implements the trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an argument or result of a block",
    note = "a block's values are owned: take an object as `Id<T>`, and a C pointer as `*mut T`"
)]
pub unsafe trait BlockValue: Return {}

// SAFETY: the type is the same at every lifetime.
#[diagnostic::do_not_recommend]
unsafe impl<T: Return> BlockValue for T where for<'a> At<'a, T>: Same<T> {}

/// Holds if `Self` is `T`.
pub trait Same<T> {}
impl<T> Same<T> for T {}

/// A block is a pointer whose `None` is null, and which is checked when it comes from C.
pub const BLOCK_IN_C: InC = InC::HANDLE;

/// Whether a C function with the method encoding `types` takes and returns the types of `signature`.
pub fn agrees_in_c(signature: &Signature, types: &str) -> bool {
    signature.agrees_in_c_with(types)
}

/// An error of the kind [`ErrorKind::TypeMismatch`].
pub fn type_mismatch(message: String) -> Error {
    Error::new(ErrorKind::TypeMismatch, message)
}
