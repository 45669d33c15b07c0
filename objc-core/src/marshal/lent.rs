//! Values that are not [`Encode`], or that borrow more than an `Encode` type can.
//!
//! They travel as a [`Lent`], with every lifetime made `'static`. What stands in for the lifetimes is the type's
//! identity: two sides talk only if both wrote the same borrows. Safe code can neither name a `Lent` nor get one.

use std::any::TypeId;
use std::mem::{self, ManuallyDrop};

use super::known_traits::try_clone;
use super::passing::{Optional, Passing, Returning, Unfit};
use super::{Encode, Value};
use crate::error::type_name;

/// What a value borrows.
#[derive(Clone, Copy, PartialEq)]
pub enum Borrowing {
    Nothing,
    /// It is a reference, perhaps in an `Option`, to something that borrows nothing.
    Outer,
    /// It has other lifetimes, of its own or, for a result, the receiver's.
    Inside,
    /// It shares a lifetime with an argument, or is an argument that shares one.
    Tied,
}

/// One type of a signature, as it was written.
///
/// # Safety
/// The items describe it truthfully, and `Identity` differs for any two that differ in their lifetimes.
pub unsafe trait Lifetimes: 'static {
    /// The type with every lifetime `'static`.
    type Erased: 'static;
    type Identity: 'static;
    /// It is a reference of any lifetime.
    const IS_REFERENCE: bool;

    fn borrowing() -> Borrowing;
    fn zero() -> Option<Self::Erased>;

    /// How to copy what the outer reference leads to, if that is all that is borrowed and can be done.
    fn copier() -> Option<Copier<Self::Erased>>;
}

pub type Copier<T> = fn(&T) -> Option<Value>;

#[repr(transparent)]
pub struct Lent<L: Lifetimes>(L::Erased);

impl<L: Lifetimes> Lent<L> {
    /// # Safety
    /// `T` is the type that `L` describes, and the result is not used once a borrow in it has ended.
    #[inline(always)]
    pub(super) unsafe fn new<T>(value: T) -> Self {
        // SAFETY: the types differ only in lifetimes, and the original is not dropped.
        Self(unsafe { mem::transmute_copy(&ManuallyDrop::new(value)) })
    }

    /// # Safety
    /// `T` is the type that `L` describes, with lifetimes that the value's borrows last for.
    #[inline(always)]
    pub(super) unsafe fn into_inner<T>(self) -> T {
        // SAFETY: the types differ only in lifetimes, and the original is not dropped.
        unsafe { mem::transmute_copy(&ManuallyDrop::new(self)) }
    }

    fn is_owned() -> bool {
        L::borrowing() == Borrowing::Nothing
    }
}

/// What is known at run time of a type that travels as a [`Lent`].
#[derive(Clone, Copy)]
pub struct LentType {
    pub(super) erased: TypeId,
    pub(super) is_reference: bool,
    pub(super) borrowing: fn() -> Borrowing,
    pub(super) can_copy: fn() -> bool,
    pub(super) name: fn() -> String,
}

// SAFETY: C has no such type, and only a value that borrows nothing comes from or becomes a `Value`.
unsafe impl<L: Lifetimes> Encode for Lent<L> {
    type Passing = AsLent;

    fn __zero() -> Option<Self> {
        L::zero().map(Self)
    }

    fn __duplicate(&self) -> Option<Self> {
        Self::is_owned().then(|| try_clone(&self.0).map(Self))?
    }

    fn __into_value(self) -> Value {
        assert!(Self::is_owned(), "only a value that borrows nothing is kept");
        Value::opaque(self.0)
    }

    fn __from_value(value: Value) -> Option<Self> {
        let Value::Other(opaque) = value else { return None };
        Self::is_owned().then(|| opaque.take(try_clone).map(Self))?
    }
}

pub struct AsLent;

// SAFETY: the ABI value is the erased type, which is what an `Encode` type's would be. One that borrows is never kept.
unsafe impl<L: Lifetimes> Passing<Lent<L>> for AsLent {
    type AbiValue = L::Erased;
    type Keep = ();
    type At<'a> = Lent<L>;
    type Static = L::Identity;
    type Owned = Lent<L>;
    type Optional = Optional<Self>;
    type Borrowed = ();

    const LENT: Option<LentType> = Some(LentType {
        erased: TypeId::of::<L::Erased>(),
        is_reference: L::IS_REFERENCE,
        borrowing: L::borrowing,
        can_copy: || L::copier().is_some(),
        name: || match type_name::<L::Erased>() {
            name if Lent::<L>::is_owned() && name.starts_with('&') => name.replacen('&', "&'static ", 1),
            name => name,
        },
    });

    #[inline(always)]
    fn lend(value: Lent<L>) -> (L::Erased, ()) {
        (value.0, ())
    }

    #[inline(always)]
    unsafe fn receive(abi_value: *mut L::Erased) -> Lent<L> {
        // SAFETY: the value came from `lend`, and is not used again.
        Lent(unsafe { abi_value.read() })
    }

    fn keep(value: Lent<L>) -> Result<Lent<L>, Lent<L>> {
        if Lent::<L>::is_owned() { Ok(value) } else { Err(value) }
    }

    fn copy(value: &Lent<L>) -> Option<Lent<L>> {
        value.__duplicate()
    }

    fn copy_value(value: &Lent<L>) -> Option<Value> {
        L::copier().map_or_else(|| value.__duplicate().map(Lent::__into_value), |copy| copy(&value.0))
    }

    unsafe fn from_kept(kept: &mut Option<Lent<L>>) -> Option<Lent<L>> {
        kept.as_ref()?.__duplicate().or_else(|| kept.take())
    }
}

impl<L: Lifetimes> Returning<Lent<L>> for AsLent {
    #[inline(always)]
    fn give(result: Lent<L>) -> L::Erased {
        result.0
    }

    #[inline(always)]
    unsafe fn claim(abi_value: L::Erased) -> Result<Lent<L>, Unfit> {
        Ok(Lent(abi_value))
    }
}
