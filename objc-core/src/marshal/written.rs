//! How the macros describe one type of a signature, lifetimes included.
//!
//! A type with lifetimes has no `TypeId`, but a function pointer that takes it for any lifetime does, and
//! `fn(&mut Canvas<'_>)` is not `fn(&mut Canvas<'static>)`. That pointer type is its *key*. The compiler checks each
//! value against its key, so a sender needs no `unsafe`.

use std::any::TypeId;
use std::marker::PhantomData;

use super::boxed::copy_value;
use super::lent::{Borrowing, Copier, Lent, Lifetimes};
use super::{At, Encode};

/// A type that is `S` with its lifetimes made `'static`. Unless `IS_ENCODED`, it travels as a `Lent`, and
/// `CAN_COPY` says that `S` is [`Encode`] all the same.
pub struct Written<const IS_ENCODED: bool, const CAN_COPY: bool, S, Key, Shape>(PhantomData<(S, Key, Shape)>);

/// The key of an argument `T`: `K` is `fn(T)`.
pub struct Takes<K>(PhantomData<K>);
/// The key of a result `T`, which may borrow from the receiver: `K` is `fn(&()) -> T`.
pub struct Gives<K>(PhantomData<K>);
/// The key of a type that shares a lifetime with another: `K` is the whole signature, with `&()` for the receiver.
pub struct Tie<K>(PhantomData<K>);

/// `T` with every elided lifetime `'static`, given `fn(&'static ()) -> T`.
pub type Static<F> = <F as Returns>::Output;

pub trait Returns {
    type Output;
}

impl<T> Returns for fn(&'static ()) -> T {
    type Output = T;
}

/// `T` has the lifetimes that this key allows, when the receiver is borrowed for `'r`. `Whole` is the signature's
/// [`Tie`], which has been checked against all of its types at once, or `()`.
pub trait Allows<'r, T, Whole> {}

impl<K: Fn(T), T, Whole> Allows<'_, T, Whole> for Takes<K> {}
impl<'r, K: Fn(&'r ()) -> T, T, Whole> Allows<'r, T, Whole> for Gives<K> {}
impl<K, T> Allows<'_, T, Self> for Tie<K> {}

pub trait Key: 'static {
    const IS_TIE: bool = false;

    fn is<Other: 'static>() -> bool {
        TypeId::of::<Self>() == TypeId::of::<Other>()
    }
}

impl<K: 'static> Key for Takes<K> {}
impl<K: 'static> Key for Gives<K> {}
impl<K: 'static> Key for Tie<K> {
    const IS_TIE: bool = true;
}

/// What the spelling of `S` shows.
pub trait Shape<S>: 'static {
    const IS_REFERENCE: bool = false;

    fn borrows_only_outside<K: Key>() -> bool {
        false
    }

    fn zero() -> Option<S> {
        None
    }
}

/// The shape of any type.
pub struct AnyShape;
/// The shape of an `Option`.
pub struct OptionShape;
/// The shape of a reference that is not written `'static`.
pub struct ReferenceShape;

impl<S> Shape<S> for AnyShape {}

impl<T> Shape<Option<T>> for OptionShape {
    fn zero() -> Option<Option<T>> {
        Some(None)
    }
}

macro_rules! reference_shape {
    ($($mutability:tt)?) => {
        impl<T: ?Sized> Shape<&'static $($mutability)? T> for ReferenceShape {
            const IS_REFERENCE: bool = true;

            fn borrows_only_outside<K: Key>() -> bool {
                K::is::<Takes<fn(&$($mutability)? T)>>() || K::is::<Gives<fn(&()) -> &$($mutability)? T>>()
            }
        }
    };
}

reference_shape!();
reference_shape!(mut);

pub trait Copies<const CAN_COPY: bool>: Sized {
    fn referent_copier<K: Key>() -> Option<Copier<Self>> {
        None
    }
}

impl<S> Copies<false> for S {}

impl<S: Encode + 'static> Copies<true> for S {
    fn referent_copier<K: Key>() -> Option<Copier<S>> {
        K::is::<Gives<for<'a> fn(&'a ()) -> At<'a, S>>>().then_some(copy_value::<S>)
    }
}

// SAFETY: the key spells out the lifetimes, and each answer but the shape's comes from comparing it.
unsafe impl<const CAN_COPY: bool, S: Copies<CAN_COPY> + 'static, K: Key, Spelling: Shape<S>> Lifetimes
    for Written<false, CAN_COPY, S, K, Spelling>
{
    type Erased = S;
    type Identity = Written<false, false, S, K, AnyShape>;
    const IS_REFERENCE: bool = Spelling::IS_REFERENCE;

    fn borrowing() -> Borrowing {
        if K::IS_TIE {
            Borrowing::Tied
        } else if K::is::<Takes<fn(S)>>() || K::is::<Gives<fn(&()) -> S>>() {
            Borrowing::Nothing
        } else if Spelling::borrows_only_outside::<K>() || Self::copier().is_some() {
            Borrowing::Outer
        } else {
            Borrowing::Inside
        }
    }

    fn zero() -> Option<S> {
        Spelling::zero()
    }

    fn copier() -> Option<Copier<S>> {
        <S as Copies<CAN_COPY>>::referent_copier::<K>()
    }
}

/// Turns a `T` into what a message carries, and back.
pub trait Carry<'r, T, Whole> {
    type Erased;
    type Carried: Encode;

    /// # Safety
    /// The result is not used once a borrow in `value` has ended.
    unsafe fn wrap(value: T) -> Self::Carried;

    /// # Safety
    /// The borrows in `carried` last for as long as the result is used.
    unsafe fn unwrap(carried: Self::Carried) -> T;
}

impl<T: Encode, Whole, S, K, Spelling> Carry<'_, T, Whole> for Written<true, false, S, K, Spelling> {
    type Erased = S;
    type Carried = T;

    #[inline(always)]
    unsafe fn wrap(value: T) -> T {
        value
    }

    #[inline(always)]
    unsafe fn unwrap(carried: T) -> T {
        carried
    }
}

impl<'r, T, Whole, const CAN_COPY: bool, S, K, Spelling> Carry<'r, T, Whole>
    for Written<false, CAN_COPY, S, K, Spelling>
where
    Self: Lifetimes<Erased = S>,
    K: Allows<'r, T, Whole> + AllowsErased<S, Whole>,
{
    type Erased = S;
    type Carried = Lent<Self>;

    #[inline(always)]
    unsafe fn wrap(value: T) -> Lent<Self> {
        // SAFETY: one key allows both `T` and `S`, so they differ only in lifetimes; the borrows outlast the result.
        unsafe { Lent::new(value) }
    }

    #[inline(always)]
    unsafe fn unwrap(carried: Lent<Self>) -> T {
        // SAFETY: one key allows both `T` and `S`, so they differ only in lifetimes; the borrows outlast the result.
        unsafe { carried.into_inner() }
    }
}

/// A trait of its own, since the compiler cannot choose between two bounds that differ only in lifetimes.
pub trait AllowsErased<S, Whole> {}

impl<K: Allows<'static, S, Whole>, S, Whole> AllowsErased<S, Whole> for K {}

/// A type in the signature of a method's code. An encoded one must hide no `'static` argument and no borrowed result,
/// since its key is not sent along.
pub trait HidesNothing {}

impl<const CAN_COPY: bool, S, K, Spelling> HidesNothing for Written<false, CAN_COPY, S, K, Spelling> {}
impl<S: Encode, K: for<'a> Fn(At<'a, S>), Spelling> HidesNothing for Written<true, false, S, Takes<K>, Spelling> {}
impl<S, K: Fn(&()) -> S, Spelling> HidesNothing for Written<true, false, S, Gives<K>, Spelling> {}
