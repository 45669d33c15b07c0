//! Signatures that are known only from a type encoding, and invocations as bytes.

use super::{Author, NSInvocation};
use crate::error::{Error, ErrorKind};
use crate::marshal::{Boxed, CValue, Encode, TypeInfo, Value};
use crate::method::Signature;
use crate::object::{AnyObject, Id};
use crate::selector::Sel;

/// The type `T` at run time.
pub const fn type_info<T: Encode>() -> &'static TypeInfo {
    TypeInfo::of::<T>()
}

/// A signature that no Rust code is compiled for. Only invocations have it; [`CValue`] stands for any aggregate.
///
/// # Safety
/// `encoding` describes these types.
pub unsafe fn signature_of_data(
    parameters: Vec<&'static TypeInfo>,
    result: &'static TypeInfo,
    encoding: &'static str,
) -> &'static Signature {
    Box::leak(Box::new(Signature::of_data(parameters.leak(), result, encoding)))
}

/// # Safety
/// `bytes` hold a value of the C type that `of` stands for.
unsafe fn hold(of: &TypeInfo, bytes: &[u8]) -> Result<Box<dyn Boxed>, Error> {
    // SAFETY: the bytes of an object type are nil or a live object.
    let object = of.is_object().then(|| unsafe { bytes.as_ptr().cast::<Option<&AnyObject>>().read_unaligned() });
    // An object in its `dealloc` cannot be retained, so it is kept as an address that only C can read.
    let holder = if object.flatten().is_some_and(AnyObject::is_dying) { type_info::<CValue>() } else { of };
    // SAFETY: the bytes are a value of the C type, or are held only as bytes.
    unsafe { holder.hold_from_c(bytes) }
        .ok_or_else(|| Error::new(ErrorKind::TypeMismatch, format!("the value from C is not a valid `{of}`")))
}

fn write(boxed: &mut dyn Boxed, of: &TypeInfo, out: &mut [u8]) -> Result<(), Error> {
    let unwritable = || Error::new(ErrorKind::NoValue, format!("the `{of}` cannot be given to C"));
    of.write_for_c(boxed, out).then_some(()).ok_or_else(unwritable)
}

/// The bytes of `value` as an `of`, if it is one and that is plain data which C has.
///
/// # Safety
/// Its padding is only copied or overwritten.
pub unsafe fn plain_bytes(of: &TypeInfo, value: Value) -> Option<Vec<u8>> {
    let (mut boxed, mut bytes) = (of.is_plain().then(|| of.hold(value))?.ok()?, vec![0; of.size]);
    of.write_for_c(&mut *boxed, &mut bytes).then_some(bytes)
}

/// The reverse.
///
/// # Safety
/// `bytes` hold a value of the C type for `of`.
pub unsafe fn plain_value(of: &TypeInfo, bytes: &[u8]) -> Option<Value> {
    // SAFETY: the bytes are a value of the C type, and a plain one borrows nothing.
    of.is_plain().then(|| unsafe { of.hold_from_c(bytes) })??.into_value()
}

/// An invocation of these arguments.
///
/// # Safety
/// Each argument holds a value of the C type for its parameter.
pub unsafe fn invocation_from_c(
    selector: Sel,
    signature: &'static Signature,
    arguments: &[&[u8]],
) -> Result<Id<NSInvocation>, Error> {
    // SAFETY: each argument is a value of its parameter's C type.
    let boxed = signature.parameters().iter().zip(arguments).map(|(of, bytes)| unsafe { hold(of, bytes) });
    Ok(NSInvocation::holding(selector, signature, boxed.collect::<Result<_, _>>()?))
}

/// Who chose the selector and arguments.
pub fn author(invocation: &NSInvocation) -> Author {
    invocation.author().get()
}

/// Lets Objective-C send the invocation unchecked, until Rust changes it.
///
/// # Safety
/// Objective-C has just made the invocation.
pub unsafe fn credit_to_c(invocation: &NSInvocation) {
    invocation.author().set(Author::C);
}

/// Changes the selector, but not the author.
///
/// # Safety
/// Objective-C asks for the change.
pub unsafe fn write_selector(invocation: &NSInvocation, selector: Sel) {
    invocation.replace_selector(selector);
}

/// Copies an argument out. What it points at lasts as long as the invocation keeps it, or the innermost pool.
///
/// # Safety
/// `out` is then read only as the C type, since its padding is left uninitialised.
pub unsafe fn read_argument(invocation: &NSInvocation, index: usize, out: &mut [u8]) -> Result<(), Error> {
    write(&mut **invocation.boxed_argument(index)?, invocation.signature().parameters()[index], out)
}

/// Replaces an argument.
///
/// # Safety
/// `bytes` hold a value of the C type for that parameter, and what it points at lasts while the invocation does.
pub unsafe fn write_argument(invocation: &NSInvocation, index: usize, bytes: &[u8]) -> Result<(), Error> {
    drop(invocation.boxed_argument(index)?);
    // SAFETY: the bytes are a value of that parameter's C type.
    invocation.replace_argument(index, unsafe { hold(invocation.signature().parameters()[index], bytes) }?)
}

/// Copies the result out, if there is one. Says whether the invocation was handled rather than declined.
///
/// # Safety
/// As for [`read_argument`].
pub unsafe fn read_result(invocation: &NSInvocation, out: &mut [u8]) -> Result<bool, Error> {
    invocation.with_result(|boxed| write(boxed, invocation.signature().result(), out))
}

/// Sets the result.
///
/// # Safety
/// `bytes` hold a value of the C type for the result.
pub unsafe fn write_result(invocation: &NSInvocation, bytes: &[u8]) -> Result<(), Error> {
    // SAFETY: the bytes are a value of the result's C type.
    unsafe { hold(invocation.signature().result(), bytes) }.map(|boxed| invocation.replace_result(boxed))
}
