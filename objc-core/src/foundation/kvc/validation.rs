//! Checking or coercing a value before a set by key.

use super::accessor::Accessor;
use crate::error::{Error, ErrorKind};
use crate::marshal::{Boxed, Value};
use crate::object::AnyObject;

/// `value` is of the setter's type, and so is the result.
pub(super) fn validated(object: &AnyObject, key: &str, value: Box<dyn Boxed>) -> Result<Box<dyn Boxed>, Error> {
    let Some(validator) = Accessor::validator(object, key)? else { return Ok(value) };
    let (id, own) = (value.id(), validator.value_type());
    let misshapen = || {
        let message = format!("the validator of `{key}` must take the setter's type, and return a `Result` of it");
        Error::new(ErrorKind::TypeMismatch, message)
    };
    let value = own.hold(value.into_value().unwrap_or_default()).ok().filter(|value| value.id() == id);
    let verdict = validator.send(object, &mut [value.ok_or_else(misshapen)?])?;
    if let Some(reason) = verdict.error_text() {
        return Err(Error::new(ErrorKind::InvalidValue, reason));
    }
    match verdict.into_value() {
        Some(Value::Record(verdict)) if verdict.variant() == Some("Ok") => own.hold(verdict.into_fields()),
        _ => Err(misshapen()),
    }
}
