//! Values whose type is known only at run time.

use std::any::Any;
use std::fmt;
use std::rc::Rc;

use super::{ByValue, Encode};
use crate::error::{Error, ErrorKind, type_name};
use crate::object::{AnyObject, Id, ObjectType};
use crate::selector::Sel;
use crate::upcalls;

/// An argument or result as data, for [`invoke`](AnyObject::invoke), invocations and key-value coding.
///
/// Converting to a Rust type checks the range of an integer and the class of an object. `NSString` and `NSNumber`
/// convert to and from the strings and numbers that they hold.
///
/// ```
/// use objc_core::Value;
///
/// assert_eq!(Value::from(200).into_rust::<u8>()?, 200);
/// assert!(Value::from(300).into_rust::<u8>().is_err());
/// # Ok::<(), objc_core::Error>(())
/// ```
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// Nil, `None` or `()`.
    Nil,
    /// A `bool`.
    Bool(bool),
    /// An integer of any type.
    Int(i128),
    /// An `f32` or `f64`.
    Float(f64),
    /// A `String`, `&str` or `char`.
    String(String),
    /// A selector.
    Selector(Sel),
    /// An object or class.
    Object(Id<AnyObject>),
    /// A `Vec`, slice, array or tuple.
    List(Vec<Value>),
    /// Any other Rust value, which converts back to its own type only.
    Other(Opaque),
}

impl Value {
    /// Wraps any value that can pass in a message.
    pub fn new<T: Encode + 'static>(value: T) -> Self {
        value.__into_value()
    }

    /// Wraps a value whose type is not [`Encode`], for a method that takes that type.
    pub fn opaque<T: 'static>(value: T) -> Self {
        let describer = &Describer { type_name: type_name::<T>, write: |_, f| write!(f, "<{}>", type_name::<T>()) };
        Self::Other(Opaque(Rc::new(value), describer))
    }

    /// The value as a `T`.
    ///
    /// # Errors
    /// If it is not one, is out of `T`'s range, or is an [`Opaque`] that a clone shares and that cannot be
    /// copied. A standard collection can if it is `Clone` and a property or declared method has its type.
    pub fn into_rust<T: Encode + 'static>(self) -> Result<T, Error> {
        let found = self.summary();
        self.convert().ok_or_else(|| mismatch(&type_name::<T>(), &found))
    }

    /// The object, if this is one.
    pub fn as_object(&self) -> Option<&AnyObject> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }

    pub(crate) fn convert<T: Encode + 'static>(self) -> Option<T> {
        match self {
            Self::Other(opaque) if opaque.downcast_ref::<T>().is_some() => opaque.take(T::__duplicate),
            Self::Nil | Self::Selector(_) | Self::List(_) | Self::Other(_) => T::__from_value(self),
            _ => T::__from_value(self.clone()).or_else(|| T::__from_value(upcalls::bridge(self)?)),
        }
    }

    /// What the value is, for an error. Runs no user code.
    pub(crate) fn summary(&self) -> String {
        match self {
            Self::Nil => "nil".into(),
            Self::Bool(flag) => format!("the boolean {flag}"),
            Self::Int(integer) => format!("the integer {integer}"),
            Self::Float(float) => format!("the float {float:?}"),
            Self::String(_) => "a string".into(),
            Self::Selector(_) => "a selector".into(),
            Self::Object(object) => object.isa().describe_instance(),
            Self::List(items) => format!("a list of {}", items.len()),
            Self::Other(opaque) => format!("a `{}`", (opaque.1.type_name)()),
        }
    }
}

pub(super) fn mismatch(expected: &str, found: &str) -> Error {
    let owned = expected.trim_start_matches("&mut ").trim_start_matches('&');
    if found.strip_prefix("a `").and_then(|name| name.strip_suffix('`')) == Some(owned) {
        let message = format!("the `{owned}` is shared with a clone of its `Value`, and cannot be copied");
        return Error::new(ErrorKind::TypeMismatch, message);
    }
    Error::new(ErrorKind::TypeMismatch, format!("expected `{expected}`, found {found}"))
}

// SAFETY: C has no such type.
unsafe impl Encode for Value {
    type Passing = ByValue;

    fn __duplicate(&self) -> Option<Self> {
        Some(self.clone())
    }

    fn __into_value(self) -> Value {
        self
    }

    fn __from_value(value: Value) -> Option<Self> {
        Some(value)
    }
}

macro_rules! from {
    ($($type:ty)*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                value.__into_value()
            }
        }
    )*};
}

from!(() bool char i8 i16 i32 i64 isize u8 u16 u32 u64 usize f32 f64 String Sel);

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl<T: ObjectType + ?Sized> From<Id<T>> for Value {
    fn from(object: Id<T>) -> Self {
        object.__into_value()
    }
}

/// Writes the value as a literal. An object is its `description`.
impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nil => f.write_str("nil"),
            Self::Bool(flag) => flag.fmt(f),
            Self::Int(integer) => integer.fmt(f),
            Self::Float(float) => float.fmt(f),
            Self::String(text) => text.fmt(f),
            Self::Selector(selector) => selector.fmt(f),
            Self::Object(object) => fmt::Display::fmt(object, f),
            Self::List(items) => items.fmt(f),
            Self::Other(opaque) => opaque.fmt(f),
        }
    }
}

/// A Rust value inside a [`Value`]. Clones share it, and are equal only to each other.
#[derive(Clone)]
pub struct Opaque(Rc<dyn Any>, &'static Describer);

struct Describer {
    type_name: fn() -> String,
    write: fn(&dyn Any, &mut fmt::Formatter<'_>) -> fmt::Result,
}

impl Opaque {
    pub(crate) fn new<T: Encode + 'static>(value: T) -> Self {
        let describer = &Describer {
            type_name: type_name::<T>,
            write: |value, f| value.downcast_ref().map_or(Ok(()), |value| T::__describe(value, f)),
        };
        Self(Rc::new(value), describer)
    }

    /// The value, if it is a `T`.
    pub fn downcast_ref<T: 'static>(&self) -> Option<&T> {
        self.0.downcast_ref()
    }

    /// The value itself, or a copy if a clone shares it.
    pub(super) fn take<T: 'static>(self, copy: fn(&T) -> Option<T>) -> Option<T> {
        Rc::try_unwrap(self.0.downcast().ok()?).map_or_else(|shared| copy(&shared), Some)
    }
}

impl PartialEq for Opaque {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Opaque {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.1.write)(&*self.0, f)
    }
}
