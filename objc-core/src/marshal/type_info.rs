//! One Rust type at run time.

use std::any::TypeId;
use std::fmt;

use super::boxed::{self, Boxed};
use super::bytes::Conversions;
use super::passing::{AbiValue, ObjectSlot, Passing};
use super::{Encode, Value, encoding_of, value};
use crate::error::{Error, type_name};
use crate::object::AnyObject;

/// The Rust type of one argument or result. `Display` writes its name.
pub struct TypeInfo {
    id: TypeId,
    pub(crate) object: Option<ObjectSlot>,
    pub(crate) size: usize,
    /// `None` if C cannot pass the type.
    pub(crate) in_c: Option<&'static Conversions>,
    name: fn() -> String,
    encoding: fn() -> String,
    hold: fn(Value) -> Option<Box<dyn Boxed>>,
}

impl TypeInfo {
    pub(crate) const fn of<T: Encode>() -> &'static Self {
        &const {
            Self {
                id: TypeId::of::<<T::Passing as Passing<T>>::Static>(),
                object: T::Passing::OBJECT,
                size: size_of::<AbiValue<T>>(),
                in_c: if T::IN_C.by_value || T::Passing::OBJECT.is_some() {
                    Some(&const { Conversions::of::<T>() })
                } else {
                    None
                },
                name: type_name::<T>,
                encoding: encoding_of::<T>,
                hold: boxed::hold_value::<T>,
            }
        }
    }

    /// Whether this is `T`, lifetimes aside.
    pub fn is<T: Encode>(&self) -> bool {
        self.id == Self::of::<T>().id
    }

    /// Whether this is an object, or an `Option` of one.
    pub fn is_object(&self) -> bool {
        self.object.is_some()
    }

    /// The Objective-C type encoding; `?` for a type that C does not have.
    pub fn type_encoding(&self) -> String {
        (self.encoding)()
    }

    #[inline]
    pub(crate) fn admits(&self, object: Option<&AnyObject>) -> bool {
        self.object.as_ref().is_some_and(|slot| slot.admits(object))
    }

    /// Converts `value` to this type.
    pub(crate) fn hold(&self, value: Value) -> Result<Box<dyn Boxed>, Error> {
        let found = value.summary();
        (self.hold)(value).ok_or_else(|| value::mismatch(&self.to_string(), &found))
    }

    #[inline]
    pub(crate) fn shares_abi_value_with(&self, other: &Self) -> bool {
        self.id == other.id || (self.is_object() && other.is_object())
    }

    /// Whether every value of `other` is one of this type. How an object is owned makes no difference.
    pub(crate) fn includes(&self, other: &Self) -> bool {
        self.id == other.id || self.object.zip(other.object).is_some_and(|(own, other)| own.includes(&other))
    }
}

impl fmt::Display for TypeInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&(self.name)())
    }
}

impl fmt::Debug for TypeInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
