//! The keys whose values are structs, which travel as `NSValue`s.

use objc_core::encoding::Encoding;
use objc_core::prelude::*;
use objc_core::{__abi, Error, Signature, TypeInfo, Value};

use super::boxed::{Bytes, VALUE};
use crate::bridge::owned;
use crate::c::CSel;
use crate::send::imp_for;
use crate::types::Types;

/// # Safety
/// `value` points at a value of this type.
pub(super) unsafe fn wrap(value: *const u8, encoding: &str) -> Value {
    // SAFETY: it points at such a value, and the object is new.
    autoreleasepool(|| unsafe { owned(VALUE.lend(Bytes::read(value, encoding)?)) }).into()
}

/// The bytes in an `NSValue` of this type. The names of structs and of their fields make no difference.
pub(super) fn unwrap<'a>(value: &'a Value, encoding: &str) -> Result<&'a [u8], Error> {
    let object = value.as_object().filter(|object| VALUE.is_kind(object));
    match object.and_then(|object| VALUE.contents(object)) {
        Some(own) if nameless(&own.encoding.to_string_lossy()) == nameless(encoding) => Ok(&*own.bytes),
        Some(own) => Err(format!("an NSValue of `{}`", own.encoding.to_string_lossy())),
        None => Err(format!("`{value}`")),
    }
    .map_err(|found| __abi::type_mismatch(format!("expected an NSValue of `{encoding}`, found {found}")))
}

fn nameless(encoding: &str) -> String {
    let unquoted: String = encoding.split('"').step_by(2).collect();
    let mut parts = unquoted.split_inclusive(['{', '(']);
    let first = parts.next();
    first.into_iter().chain(parts.map(|part| part.split_once('=').map_or(part, |(_, fields)| fields))).collect()
}

/// A struct of Rust's that C has too, as an `NSValue`.
pub(super) fn wrap_rust(value: &Value, of: &TypeInfo) -> Option<Value> {
    let encoding = Some(of.type_encoding()).filter(|encoding| encoding.starts_with('{'))?;
    // SAFETY: the bytes go into an `NSValue`, which overwrites the padding.
    let bytes = unsafe { __abi::plain_bytes(of, value.clone()) }?;
    let size = Encoding::parse_prefix(&encoding).ok()?.0.layout()?.size();
    // SAFETY: there are as many bytes as the encoding has.
    (size == bytes.len()).then(|| unsafe { wrap(bytes.as_ptr(), &encoding) })
}

/// The reverse.
pub(super) fn unwrap_rust(value: &Value, of: &TypeInfo) -> Option<Value> {
    value.as_object().filter(|object| VALUE.is_kind(object))?;
    // SAFETY: the `NSValue` has the encoding of that type.
    unsafe { __abi::plain_value(of, unwrap(value, &of.type_encoding()).ok()?) }
}

/// Sends a getter or, with a new value, a setter.
///
/// # Safety
/// The method has this signature.
pub(super) unsafe fn send(
    receiver: &AnyObject,
    (selector, signature): (Sel, &Signature),
    new: Option<Value>,
) -> Result<Value, Error> {
    let (types, selector) = (Types::of_signature(signature), CSel::from(selector));
    let layout = types.layout().map_err(__abi::type_mismatch)?;
    let encoding = types.argument(2).or(types.result()).map(ToString::to_string).unwrap_or_default();
    let bytes = new.as_ref().map(|new| unwrap(new, &encoding)).transpose()?;
    let head = [(&raw const receiver).cast::<u8>(), (&raw const selector).cast()];
    let arguments: Vec<_> = head.into_iter().chain(bytes.map(<[u8]>::as_ptr)).collect();
    let mut result = vec![0; layout.result_size()];
    // SAFETY: the method has this layout, and the bytes are a value of its type.
    unsafe {
        layout.call(imp_for(receiver, selector), &arguments, result.as_mut_ptr());
        Ok(if bytes.is_some() { Value::Nil } else { wrap(result.as_ptr(), &encoding) })
    }
}
