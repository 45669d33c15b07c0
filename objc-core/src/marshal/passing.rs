//! How each kind of argument crosses from caller to method.
//!
//! The caller turns a value into its *ABI value* and the method turns it back. Objects of every class share one ABI
//! value, a borrowed pointer; all other types travel as themselves. Two sides may talk when, place by place, both
//! are objects or both are one type.

use std::marker::PhantomData;

use super::lent::{Borrowing, LentType};
use super::pointers::{Pointee, PointeeMut};
use super::{Encode, Value};
use crate::error::Error;
use crate::object::{AnyObject, Class, Constraint};

pub type AbiValue<T> = <<T as Encode>::Passing as Passing<T>>::AbiValue;
pub type At<'a, T> = <<T as Encode>::Passing as Passing<T>>::At<'a>;

/// # Safety
/// `AbiValue` is `T`, or `OBJECT` is set and it is an object pointer. `At` and `Static` are `T` with its outer borrow
/// changed, and `T` has no other. A `LENT` type answers for both itself.
pub unsafe trait Passing<T> {
    type AbiValue;
    /// What the caller holds on to while the method borrows the ABI value.
    type Keep;
    type At<'a>;
    type Static: 'static;
    /// A `T` that borrows nothing: `String` for `&str`, `Id<Dog>` for `&Dog`.
    type Owned: Encode + 'static;
    /// How `Option<T>` passes.
    type Optional: Passing<Option<T>>;
    /// How `&T` passes.
    type Borrowed;

    const OBJECT: Option<ObjectSlot> = None;
    const LENT: Option<LentType> = None;
    /// What an argument may borrow, unless it is `LENT`.
    const BORROWING: Borrowing = Borrowing::Outer;

    /// Whether the `T` made from `kept` would hold a reference to something other than an object.
    fn borrows_data(_kept: &Self::Owned) -> bool {
        false
    }

    fn object(_: &T) -> Option<&AnyObject> {
        None
    }

    fn lend(value: T) -> (Self::AbiValue, Self::Keep);

    /// # Safety
    /// `abi_value` came from `lend`, fits `OBJECT`, is not used again, and stays in place while the result is used.
    unsafe fn receive(abi_value: *mut Self::AbiValue) -> T;

    /// The value as its owned form, or back again if it borrows. Unless it is `LENT`, it then has no drop glue.
    fn keep(value: T) -> Result<Self::Owned, T>;

    /// An owned copy, if the type can be copied.
    fn copy(value: &T) -> Option<Self::Owned>;

    fn copy_value(value: &T) -> Option<Value> {
        Self::copy(value).map(Encode::__into_value)
    }

    /// Borrows or copies a kept value, or takes one that cannot be copied.
    ///
    /// # Safety
    /// `kept` is left alone while the result is used.
    unsafe fn from_kept(kept: &mut Option<Self::Owned>) -> Option<T>;

    /// The same for a value that is not needed again, and so need not be copied.
    ///
    /// # Safety
    /// `kept` is left alone while the result is used.
    #[inline(always)]
    unsafe fn from_kept_once(kept: &mut Option<Self::Owned>) -> Option<T> {
        // SAFETY: `kept` is left alone while the result is used.
        unsafe { Self::from_kept(kept) }
    }
}

/// What an object argument or result must be.
#[derive(Clone, Copy, PartialEq)]
pub struct ObjectSlot {
    pub(crate) class: Constraint,
    pub(crate) nullable: bool,
}

impl ObjectSlot {
    #[inline(always)]
    pub(crate) fn admits(&self, object: Option<&AnyObject>) -> bool {
        object.map_or(self.nullable, |object| self.class.admits_at_run_time(object))
    }

    pub(crate) fn includes(&self, other: &Self) -> bool {
        (self.nullable || !other.nullable) && self.class.includes(&other.class)
    }
}

/// The way back. An object result is owned by the caller.
pub trait Returning<T>: Passing<T> {
    fn give(result: T) -> Self::AbiValue;

    /// # Safety
    /// `abi_value` came from `give`, for `T` or, if that is an object, for any object type.
    unsafe fn claim(abi_value: Self::AbiValue) -> Result<T, Unfit>;
}

/// Why an object result is not what the caller asked for.
pub enum Unfit {
    Nil,
    InstanceOf(&'static Class),
    Failed(Error),
}

/// How an owned value passes: as itself.
pub struct ByValue;
pub struct ByReference;
pub struct Optional<P>(PhantomData<P>);

macro_rules! travels_as_itself {
    ($type:ty) => {
        type AbiValue = $type;
        type Keep = ();
        type Borrowed = ByReference;

        #[inline(always)]
        fn lend(value: $type) -> ($type, ()) {
            (value, ())
        }

        #[inline(always)]
        unsafe fn receive(abi_value: *mut $type) -> $type {
            // SAFETY: the value came from `lend`, and is not used again.
            unsafe { abi_value.read() }
        }
    };
}

macro_rules! returns_as_itself {
    ($type:ty) => {
        #[inline(always)]
        fn give(result: $type) -> $type {
            result
        }

        #[inline(always)]
        unsafe fn claim(abi_value: $type) -> Result<$type, Unfit> {
            Ok(abi_value)
        }
    };
}

// SAFETY: `T` is `'static`.
unsafe impl<T: Encode + 'static> Passing<T> for ByValue {
    travels_as_itself!(T);
    type At<'a> = T;
    type Static = T;
    type Owned = T;
    type Optional = ByValue;

    const BORROWING: Borrowing = Borrowing::Nothing;

    fn keep(value: T) -> Result<T, T> {
        Ok(value)
    }

    fn copy(value: &T) -> Option<T> {
        value.__duplicate()
    }

    unsafe fn from_kept(kept: &mut Option<T>) -> Option<T> {
        kept.as_ref()?.__duplicate().or_else(|| kept.take())
    }

    #[inline(always)]
    unsafe fn from_kept_once(kept: &mut Option<T>) -> Option<T> {
        kept.take()
    }
}

impl<T: Encode + 'static> Returning<T> for ByValue {
    returns_as_itself!(T);
}

macro_rules! by_reference {
    ($Pointee:ident, $borrow:ident $(, $mutability:tt)?) => {
        // SAFETY: a `Pointee` is `'static`.
        unsafe impl<'r, T: $Pointee + ?Sized> Passing<&'r $($mutability)? T> for ByReference {
            travels_as_itself!(&'r $($mutability)? T);
            type At<'a> = &'a $($mutability)? T;
            type Static = &'static $($mutability)? T;
            type Owned = T::Owned;
            type Optional = Optional<Self>;

            fn borrows_data(_: &T::Owned) -> bool {
                true
            }

            fn keep(value: &'r $($mutability)? T) -> Result<T::Owned, &'r $($mutability)? T> {
                Err(value)
            }

            fn copy(value: &&'r $($mutability)? T) -> Option<T::Owned> {
                T::copy(value)
            }

            unsafe fn from_kept(kept: &mut Option<T::Owned>) -> Option<&'r $($mutability)? T> {
                // SAFETY: `kept` is left alone while the result is used, which stands in for the lifetime.
                Some(T::$borrow(unsafe { &mut *std::ptr::from_mut(kept.as_mut()?) }))
            }
        }
    };
}

by_reference!(Pointee, borrow);
by_reference!(PointeeMut, borrow_mut, mut);

impl<T: Pointee + ?Sized> Returning<&'static T> for ByReference {
    returns_as_itself!(&'static T);
}

// SAFETY: `P` answers for the inner type.
unsafe impl<T, P: Passing<T>> Passing<Option<T>> for Optional<P> {
    travels_as_itself!(Option<T>);
    type At<'a> = Option<P::At<'a>>;
    type Static = Option<P::Static>;
    type Owned = Option<P::Owned>;
    type Optional = Optional<Self>;

    fn borrows_data(kept: &Self::Owned) -> bool {
        kept.as_ref().is_some_and(P::borrows_data)
    }

    fn keep(value: Option<T>) -> Result<Self::Owned, Option<T>> {
        value.map(P::keep).transpose().map_err(Some)
    }

    fn copy(value: &Option<T>) -> Option<Self::Owned> {
        value.as_ref().map_or(Some(None), |inner| P::copy(inner).map(Some))
    }

    unsafe fn from_kept(kept: &mut Option<Self::Owned>) -> Option<Option<T>> {
        match kept.as_mut()? {
            None => Some(None),
            // SAFETY: `kept` is left alone while the result is used.
            inner => unsafe { P::from_kept(inner) }.map(Some),
        }
    }
}

impl<T, P: Returning<T>> Returning<Option<T>> for Optional<P> {
    returns_as_itself!(Option<T>);
}
