//! From the types that a signature is written with to those that its messages carry.

use std::marker::PhantomData;

use super::{Arguments, ImplementationHandle, IntoImplementation, MethodBody, Spread};
use crate::error::type_name;
use crate::marshal::written::{Carry, HidesNothing, Tie, Written};
use crate::marshal::{ObjectRef, Return, for_each_arity};

/// How a message carries the arguments `A` and the result `R`, when its receiver is borrowed for `'r`.
pub trait Carriage<'r, A, R> {
    type Arguments: Arguments;
    type Result: Return;

    /// # Safety
    /// The result is not used once a borrow in `arguments` has ended.
    unsafe fn wrap_arguments(arguments: A) -> Self::Arguments;

    /// # Safety
    /// The borrows in `arguments` last for as long as the result is used.
    unsafe fn unwrap_arguments(arguments: Self::Arguments) -> A;

    /// # Safety
    /// The result goes to a sender that has the same signature.
    unsafe fn wrap_result(result: R) -> Self::Result;

    /// # Safety
    /// It is the answer of the receiver to the arguments that this carriage wrapped.
    unsafe fn unwrap_result(result: Self::Result) -> R;
}

/// The carriage of types that are all [`Encode`](crate::Encode).
pub struct Encoded;

impl<A: Arguments, R: Return> Carriage<'_, A, R> for Encoded {
    type Arguments = A;
    type Result = R;

    #[inline(always)]
    unsafe fn wrap_arguments(arguments: A) -> A {
        arguments
    }

    #[inline(always)]
    unsafe fn unwrap_arguments(arguments: A) -> A {
        arguments
    }

    #[inline(always)]
    unsafe fn wrap_result(result: R) -> R {
        result
    }

    #[inline(always)]
    unsafe fn unwrap_result(result: R) -> R {
        result
    }
}

/// The carriage of any other signature: a [`Written`] for each argument and for the result, and their [`Tie`] or `()`.
pub struct WrittenTypes<Arguments, Result, Whole>(PhantomData<(Arguments, Result, Whole)>);

/// The arguments and result share their lifetimes as the signature says.
pub trait Relates<'r, A, R> {}

impl<A, R> Relates<'_, A, R> for () {}
impl<'r, K: Spread<&'r (), A, R>, A, R> Relates<'r, A, R> for Tie<K> {}

/// A trait of its own, since the compiler cannot choose between two bounds that differ only in lifetimes.
pub trait RelatesErased<A, R> {}

impl<Whole: Relates<'static, A, R>, A, R> RelatesErased<A, R> for Whole {}

macro_rules! written_types {
    ($($A:ident $W:ident $index:tt)*) => {
        #[allow(non_camel_case_types, unused_variables, unused_unsafe, clippy::unused_unit)]
        impl<'r, Whole, R, Result, $($A, $W: Carry<'r, $A, Whole>),*> Carriage<'r, ($($A,)*), R>
            for WrittenTypes<($($W,)*), Result, Whole>
        where
            Result: Carry<'r, R, Whole, Carried: Return>,
            Whole: Relates<'r, ($($A,)*), R> + RelatesErased<($($W::Erased,)*), Result::Erased>,
        {
            type Arguments = ($($W::Carried,)*);
            type Result = Result::Carried;

            #[inline(always)]
            unsafe fn wrap_arguments(arguments: ($($A,)*)) -> Self::Arguments {
                // SAFETY: the result is not used once a borrow has ended.
                unsafe { ($($W::wrap(arguments.$index),)*) }
            }

            #[inline(always)]
            unsafe fn unwrap_arguments(arguments: Self::Arguments) -> ($($A,)*) {
                // SAFETY: the borrows last for as long as the result is used.
                unsafe { ($($W::unwrap(arguments.$index),)*) }
            }

            #[inline(always)]
            unsafe fn wrap_result(result: R) -> Result::Carried {
                // SAFETY: a sender with the same signature gives it the lifetimes that it really has.
                unsafe { Result::wrap(result) }
            }

            #[inline(always)]
            unsafe fn unwrap_result(result: Result::Carried) -> R {
                // SAFETY: it borrows only what its key says, from this receiver and these arguments.
                unsafe { Result::unwrap(result) }
            }
        }

        #[allow(non_camel_case_types)]
        impl<Whole, Result: HidesNothing, $($W: HidesNothing),*> HidesNothing for WrittenTypes<($($W,)*), Result, Whole> {}
    };
}

for_each_arity!(written_types);

/// How a carriage's result travels: as [`Encoded`] or as [`Unencoded`].
pub trait ResultTravels {
    type As;
}

/// How the result of the carriage `C` travels.
pub type Travels<C> = <C as ResultTravels>::As;

pub struct Unencoded;

impl ResultTravels for Encoded {
    type As = Self;
}

impl<A, S, K, Shape, Whole> ResultTravels for WrittenTypes<A, Written<true, false, S, K, Shape>, Whole> {
    type As = Encoded;
}

impl<A, const CAN_COPY: bool, S, K, Shape, Whole> ResultTravels
    for WrittenTypes<A, Written<false, CAN_COPY, S, K, Shape>, Whole>
{
    type As = Unencoded;
}

/// A function of a signature's own types, as a method of those that `C` carries.
pub(super) struct CarriedBody<F, C, A, R>(F, PhantomData<fn(C, A, R)>);

impl<F, C, A, R> CarriedBody<F, C, A, R> {
    /// # Safety
    /// `body` takes its receiver for any lifetime, and has exactly the signature that `C` describes.
    pub(super) unsafe fn new(body: F) -> Self {
        Self(body, PhantomData)
    }
}

// SAFETY: the body is as general as the keys say, and only a sender with those keys reaches it.
unsafe impl<F, C, This, A: 'static, R: 'static> MethodBody<This, C::Arguments, C::Result> for CarriedBody<F, C, A, R>
where
    F: Spread<This, A, R> + Send + Sync + 'static,
    C: Carriage<'static, A, R> + HidesNothing + 'static,
{
    #[inline(always)]
    fn call(&self, this: This, arguments: C::Arguments) -> C::Result {
        // SAFETY: the body keeps no borrow but in its result, whose lifetimes the sender knows.
        unsafe { C::wrap_result(self.0.spread(this, C::unwrap_arguments(arguments))) }
    }

    fn name() -> String {
        type_name::<F>()
    }
}

/// What `method_closure!` expands to.
///
/// # Safety
/// `body` takes its receiver for any lifetime, and has exactly the signature that `C` describes.
pub unsafe fn method_closure<C, This: ObjectRef, A: 'static, R: 'static>(
    body: impl Spread<This, A, R> + Send + Sync + 'static,
) -> ImplementationHandle
where
    C: Carriage<'static, A, R> + HidesNothing + 'static,
{
    // SAFETY: the body has the signature that `C` describes.
    let body = unsafe { CarriedBody::<_, C, A, R>::new(body) };
    IntoImplementation::<(This, C::Arguments, C::Result)>::__into_handle(body)
}
