//! One Rust type at run time.

use std::any::TypeId;
use std::fmt;

use super::boxed::{self, Boxed};
use super::bytes::Conversions;
use super::lent::{Borrowing, LentType};
use super::passing::{AbiValue, ObjectSlot, Passing};
use super::value::Summary;
use super::{Encode, Value, encoding_of};
use crate::error::{Error, ErrorKind, type_name};
use crate::object::AnyObject;

/// The Rust type of one argument or result. `Display` writes its name.
pub struct TypeInfo {
    id: TypeId,
    pub(crate) object: Option<ObjectSlot>,
    lent: Option<&'static LentType>,
    /// What an argument of an [`Encode`] type may borrow.
    borrowing: Borrowing,
    pub(crate) size: usize,
    /// `None` if C cannot pass the type.
    pub(crate) in_c: Option<&'static Conversions>,
    name: fn() -> String,
    encoding: fn() -> String,
    hold: fn(Value) -> Option<Box<dyn Boxed>>,
    member: fn() -> Option<&'static TypeInfo>,
}

impl TypeInfo {
    pub(crate) const fn of<T: Encode>() -> &'static Self {
        &const {
            Self {
                id: TypeId::of::<<T::Passing as Passing<T>>::Static>(),
                object: T::Passing::OBJECT,
                lent: const { &T::Passing::LENT }.as_ref(),
                borrowing: T::Passing::BORROWING,
                size: size_of::<AbiValue<T>>(),
                in_c: if T::IN_C.by_value || T::Passing::OBJECT.is_some() {
                    Some(&const { Conversions::of::<T>() })
                } else {
                    None
                },
                name: if let Some(lent) = T::Passing::LENT { lent.name } else { type_name::<T> },
                encoding: encoding_of::<T>,
                hold: boxed::hold_value::<T>,
                member: T::__member_type,
            }
        }
    }

    /// Whether this is `T`, lifetimes aside.
    #[inline]
    pub fn is<T: Encode>(&self) -> bool {
        self.id == Self::of::<T>().id
    }

    /// Whether this is an object, or an `Option` of one.
    #[inline]
    pub fn is_object(&self) -> bool {
        self.object.is_some()
    }

    /// The Objective-C type encoding; `?` for a type that C does not have.
    pub fn type_encoding(&self) -> String {
        (self.encoding)()
    }

    /// The type of the members, if this is a `Vec` or an array, or an `Option` of one.
    pub fn member_type(&self) -> Option<&'static Self> {
        (self.member)()
    }

    #[inline(always)]
    pub(crate) fn admits(&self, object: Option<&AnyObject>) -> bool {
        self.object.as_ref().is_some_and(|slot| slot.admits(object))
    }

    /// Converts `value` to this type.
    pub(crate) fn hold(&self, value: Value) -> Result<Box<dyn Boxed>, Error> {
        let found = value.summary();
        (self.hold)(value).ok_or_else(|| self.refuse(found))
    }

    /// Converts `value` to the owned form of `T`.
    #[inline(never)]
    pub(crate) fn own<T: Encode>(value: Value) -> Result<<T::Passing as Passing<T>>::Owned, Error> {
        let found = value.summary();
        value.convert().ok_or_else(|| Self::of::<T>().refuse(found))
    }

    #[cold]
    fn refuse(&self, found: Summary) -> Error {
        if self.is_lent() && self.borrowing() != Borrowing::Nothing {
            return Error::new(ErrorKind::TypeMismatch, format!("a `{self}` borrows, so no `Value` can supply it"));
        }
        found.mismatch(&self.to_string())
    }

    /// Whether the two are one [`Encode`] type, or are both objects.
    #[inline(always)]
    pub(crate) fn travels_like(&self, other: &Self) -> bool {
        self.id == other.id && self.lent.is_none() || self.is_object() && other.is_object()
    }

    /// Whether every argument of the type `sent` is one of this type. How an object is owned makes no difference.
    #[inline]
    pub(crate) fn includes(&self, sent: &Self) -> bool {
        // An argument whose lifetimes are its own takes any, `'static` too.
        let takes_lifetimes = || match sent.borrowing() {
            Borrowing::Nothing => !self.is_tied(),
            Borrowing::Outer => !self.is_tied() && self.lent.is_none_or(|lent| lent.is_reference),
            Borrowing::Inside | Borrowing::Tied => false,
        };
        // An invocation reborrows what its sender calls a reference, which the method must agree to.
        let is_same = self.id == sent.id && (self.is_lent_reference() || !sent.is_lent_reference());
        is_same && !self.is_object() || self.includes_object(sent) || self.is_alike(sent) && takes_lifetimes()
    }

    /// Whether every result of the type `given` is one of this type.
    #[inline]
    pub(crate) fn includes_result(&self, given: &Self) -> bool {
        // A `'static` reference is one of any lifetime, which need not be true of other types.
        let takes_static = || !self.is_borrowed_result() || self.borrowing() == Borrowing::Outer;
        self.id == given.id
            || self.includes_object(given)
            || self.is_alike(given) && !given.is_borrowed_result() && takes_static()
    }

    /// It goes by the classes, since two versions of a plug-in give different ones the same `TypeId`.
    fn includes_object(&self, other: &Self) -> bool {
        self.object.zip(other.object).is_some_and(|(own, other)| own.includes(&other))
    }

    /// Whether the two are no objects, and differ at most in their lifetimes.
    fn is_alike(&self, other: &Self) -> bool {
        let erased = |of: &Self| of.lent.map_or(of.id, |lent| lent.erased);
        !self.is_object() && !other.is_object() && erased(self) == erased(other)
    }

    pub(crate) fn differs_in_lifetimes_from(&self, other: &Self) -> bool {
        self.is_alike(other) && (self.id != other.id || self.is_lent_reference() != other.is_lent_reference())
    }

    fn borrowing(&self) -> Borrowing {
        self.lent.map_or(self.borrowing, |lent| (lent.borrowing)())
    }

    pub(crate) const fn is_lent(&self) -> bool {
        self.lent.is_some()
    }

    fn is_lent_reference(&self) -> bool {
        self.lent.is_some_and(|lent| lent.is_reference)
    }

    /// For an error about two types that are alike.
    pub(crate) fn describe_lifetimes(&self, is_result: bool) -> &'static str {
        match self.borrowing() {
            Borrowing::Tied => "shares a named lifetime",
            _ if is_result && self.is_borrowed_result() => "borrows from the receiver",
            Borrowing::Outer if !is_result => "is a borrow of something `'static`",
            Borrowing::Inside => "borrows for the call",
            Borrowing::Nothing | Borrowing::Outer => "is `'static`",
        }
    }

    pub(crate) fn is_tied(&self) -> bool {
        self.borrowing() == Borrowing::Tied
    }

    /// A result that is [`Encode`] is `'static`.
    #[inline]
    pub(crate) fn is_borrowed_result(&self) -> bool {
        self.is_lent() && self.borrowing() != Borrowing::Nothing
    }

    /// Whether a [`Value`] can stand for an argument or result of this type, and lose nothing.
    pub(crate) fn suits_values(&self, is_result: bool) -> bool {
        match self.borrowing() {
            Borrowing::Nothing => true,
            _ if self.is_lent() => false,
            _ => self.is_object() || !is_result && !self.may_be_written_through(),
        }
    }

    /// Generic code cannot ask whether a type has a cell, so this goes by its name.
    fn may_be_written_through(&self) -> bool {
        let name = self.to_string();
        let is_shared = name.starts_with("&Rc<") || name.starts_with("&Arc<");
        name.contains("&mut ") || !is_shared && ["Cell<", "Mutex<", "RwLock<"].iter().any(|cell| name.contains(cell))
    }

    pub(crate) fn can_copy_referent(&self) -> bool {
        self.lent.is_some_and(|lent| (lent.can_copy)())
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
