//! The functions of a property's `StoredField`.

use std::any::Any;

use crate::error::Error;
use crate::foundation::{Store, WeakValue};
use crate::marshal::{Encode, Value};
use crate::object::{AnyObject, ObjectType};

/// How a field's contents `T` stand for the property's value.
pub trait Holding<T> {
    fn into_value(contents: T) -> Value;
    fn from_value(value: Value) -> Result<T, Error>;
}

/// They are the value.
pub struct Strongly;

/// They are a weak reference to it.
pub struct Weakly;

impl<T: Encode + 'static> Holding<T> for Strongly {
    fn into_value(contents: T) -> Value {
        Value::new(contents)
    }

    fn from_value(value: Value) -> Result<T, Error> {
        value.into_rust()
    }
}

impl<T: WeakValue> Holding<T> for Weakly {
    fn into_value(contents: T) -> Value {
        contents.into_strong().into()
    }

    fn from_value(value: Value) -> Result<T, Error> {
        value.into_rust().map(T::from_strong)
    }
}

/// `None` if the object is no `C`, or `copy` fails.
pub fn read_field<H: Holding<T>, C: ObjectType, F, T>(
    object: &AnyObject,
    field: fn(&C) -> &F,
    copy: fn(&F) -> Option<T>,
) -> Option<Value> {
    copy(field(object.downcast_ref()?)).map(H::into_value)
}

/// It does nothing if the object is no `C`.
pub fn store_field<H: Holding<F::Value>, C: ObjectType, F: Store>(
    object: &AnyObject,
    field: fn(&C) -> &F,
    value: Value,
) -> Result<(), Error> {
    let contents = H::from_value(value)?;
    object.downcast_ref().inspect(|object| field(object).store(contents));
    Ok(())
}

/// An `F` with the contents `T`.
pub fn make_field<H: Holding<T>, F: From<T> + 'static, T>(value: Value) -> Result<Box<dyn Any>, Error> {
    Ok(Box::new(F::from(H::from_value(value)?)))
}
