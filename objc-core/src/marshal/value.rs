//! Values whose type is known only at run time.

use std::any::{Any, TypeId};
use std::fmt;
use std::rc::Rc;

use super::{ByValue, Encode, Record};
use crate::error::{Error, ErrorKind, type_name};
use crate::object::{AnyObject, Class, Id};
use crate::selector::Sel;
use crate::upcalls;

/// An argument or result as data, for [`invoke`](AnyObject::invoke), invocations and key-value coding.
///
/// Converting to a Rust type checks the range of an integer and the class of an object. `NSString` and `NSNumber`
/// convert to and from the strings and numbers that they hold. `{}` writes the whole structure, and `{:?}` leaves
/// a struct or enum to its own `Debug`.
///
/// ```
/// use objc_core::Value;
///
/// assert_eq!(Value::from(200).into_rust::<u8>()?, 200);
/// assert!(Value::from(300).into_rust::<u8>().is_err());
/// # Ok::<(), objc_core::Error>(())
/// ```
#[derive(Clone, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// Nil, `None` or `()`.
    #[default]
    Nil,
    /// A `bool`.
    Bool(bool),
    /// An integer of any type.
    Int(i128),
    /// An `f32` or `f64`.
    Float(f64),
    /// A `String`, `&str` or `char`; a path; an IP address.
    String(String),
    /// A selector.
    Selector(Sel),
    /// An object or class.
    Object(Id<AnyObject>),
    /// A `Vec`, slice, array, tuple, queue or set. The members of a hash set are sorted.
    List(Vec<Value>),
    /// The keys and values of a map. Those of a hash map are sorted by key.
    Map(Vec<(Value, Value)>),
    /// A struct or enum that derives [`Encode`]; a `Result`, duration, time or range.
    Record(Record),
    /// Any other Rust value, which converts back to its own type only.
    Other(Opaque),
}

impl Value {
    /// Wraps any value that can pass in a message.
    #[inline]
    pub fn new<T: Encode + 'static>(value: T) -> Self {
        value.__into_value()
    }

    /// Wraps a value whose type is not [`Encode`], for a method that takes that type.
    pub fn opaque<T: 'static>(value: T) -> Self {
        let describer = &Describer {
            type_name: type_name::<T>,
            write: |_, f| write!(f, "<{}>", type_name::<T>()),
            as_plain: |_| None,
        };
        Self::Other(Opaque(Rc::new(value), describer))
    }

    /// The value as a `T`.
    ///
    /// # Errors
    /// If it is not one, is out of `T`'s range, or is an [`Opaque`] that a clone shares and that cannot be
    /// copied. One can if it is `Clone`, and a property, declared method or derived type names its type.
    #[inline]
    pub fn into_rust<T: Encode + 'static>(self) -> Result<T, Error> {
        if let Some(number) = self.as_number() {
            return Ok(number);
        }
        let found = self.summary();
        self.convert().ok_or_else(|| found.mismatch(&type_name::<T>()))
    }

    /// The value as a `T`, if it is a number that converts. This needs no code for cloning or dropping a value.
    #[inline(always)]
    pub(crate) fn as_number<T: Encode + 'static>(&self) -> Option<T> {
        match *self {
            Self::Int(integer) => T::__from_value(Self::Int(integer)),
            Self::Float(float) => T::__from_value(Self::Float(float)),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn convert<T: Encode + 'static>(self) -> Option<T> {
        match self {
            _ if TypeId::of::<T>() == TypeId::of::<Self>() => T::__from_value(self),
            Self::Other(opaque) if opaque.downcast_ref::<T>().is_some() => opaque.take(T::__duplicate),
            Self::String(_) if TypeId::of::<T>() == TypeId::of::<String>() => T::__from_value(self),
            Self::Bool(_) | Self::Int(_) | Self::Float(_) | Self::String(_) | Self::Object(_) => {
                T::__from_value(self.clone()).or_else(|| T::__from_value(upcalls::bridge(self)?))
            }
            _ => T::__from_value(self),
        }
    }

    /// What the value is, for an error that may never be made. Runs no user code.
    #[inline]
    pub(crate) fn summary(&self) -> Summary {
        match self {
            Self::Nil => Summary::Words("nil"),
            Self::Bool(flag) => Summary::Words(if *flag { "the boolean true" } else { "the boolean false" }),
            Self::Int(integer) => Summary::Int(*integer),
            Self::Float(float) => Summary::Float(*float),
            Self::String(_) => Summary::Words("a string"),
            Self::Selector(_) => Summary::Words("a selector"),
            Self::Object(object) => Summary::InstanceOf(object.isa()),
            Self::List(items) => Summary::Collection("list", items.len()),
            Self::Map(entries) => Summary::Collection("map", entries.len()),
            Self::Record(record) => Summary::Rust(record.kind().type_name),
            Self::Other(opaque) => Summary::Rust(opaque.1.type_name),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Summary {
    Words(&'static str),
    Int(i128),
    Float(f64),
    InstanceOf(&'static Class),
    Collection(&'static str, usize),
    Rust(fn() -> String),
}

impl Summary {
    /// The error for a value that did not convert.
    #[cold]
    pub(super) fn mismatch(self, expected: &str) -> Error {
        let owned = expected.trim_start_matches("&mut ").trim_start_matches('&');
        let message = match self {
            Self::Rust(name) if name() == owned => {
                format!("the `{owned}` is shared with a clone of its `Value`, and cannot be copied")
            }
            _ => format!("expected `{expected}`, found {self}"),
        };
        Error::new(ErrorKind::TypeMismatch, message)
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Words(words) => f.write_str(words),
            Self::Int(integer) => write!(f, "the integer {integer}"),
            Self::Float(float) => write!(f, "the float {float:?}"),
            Self::InstanceOf(isa) => f.write_str(&isa.describe_instance()),
            Self::Collection(kind, count) => write!(f, "a {kind} of {count}"),
            Self::Rust(name) => write!(f, "a `{}`", name()),
        }
    }
}

// SAFETY: C has no such type.
unsafe impl Encode for Value {
    type Passing = ByValue;

    fn __duplicate(&self) -> Option<Self> {
        Some(self.clone())
    }

    #[inline]
    fn __into_value(self) -> Value {
        self
    }

    #[inline]
    fn __from_value(value: Value) -> Option<Self> {
        Some(value)
    }
}

/// A Rust value inside a [`Value`]. Clones share it, and are equal only to each other.
#[derive(Clone)]
pub struct Opaque(Rc<dyn Any>, &'static Describer);

struct Describer {
    type_name: fn() -> String,
    write: fn(&dyn Any, &mut fmt::Formatter<'_>) -> fmt::Result,
    as_plain: fn(&dyn Any) -> Option<Value>,
}

impl Opaque {
    pub(crate) fn new<T: Encode + 'static>(value: T) -> Self {
        let describer = &Describer {
            type_name: type_name::<T>,
            write: |value, f| value.downcast_ref().map_or(Ok(()), |value| T::__describe(value, f)),
            as_plain: |value| T::__as_plain(value.downcast_ref()?),
        };
        Self(Rc::new(value), describer)
    }

    /// The value, if it is a `T`.
    pub fn downcast_ref<T: 'static>(&self) -> Option<&T> {
        self.0.downcast_ref()
    }

    /// What stands for a value that [`Value`] has no room for, and converts back to it: the object of a
    /// [`Weak`](crate::Weak), or nil once that has died; the digits of a `u128` above `i128::MAX`.
    pub fn to_plain(&self) -> Option<Value> {
        (self.1.as_plain)(&*self.0)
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
