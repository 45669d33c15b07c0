//! The closures that can be hooks.

use std::convert::identity;
use std::marker::PhantomData;
use std::mem::{self, ManuallyDrop};
use std::ptr::NonNull;

use super::Next;
use crate::error::{Error, OrRaise};
use crate::marshal::written::HidesNothing;
use crate::marshal::{At, Encode, ObjectRef, Return, for_each_arity};
use crate::method::{Arguments, Call, Carriage, Encoded, Frame, Implementation, Signature};
use crate::object::{AnyObject, Constraint, ObjectType};

/// A closure that can be a hook. It takes the receiver, the original as a `&dyn Fn`, then the method's arguments:
/// `|this: &Counter, original: &dyn Fn(u32) -> u32, step: u32| original(step * 2)`. For types that are not
/// [`Encode`], put it in [`hook_closure!`](crate::hook_closure).
///
/// # Safety
/// Only this crate implements the trait.
#[diagnostic::on_unimplemented(
    message = "this cannot be a hook",
    note = "a hook writes out every type, as in `|this: &Counter, original: &dyn Fn(u32) -> u32, step: u32| original(step)`"
)]
pub unsafe trait HookBody<Marker>: 'static {
    /// The signature, and what the receiver must be.
    #[doc(hidden)]
    fn __types() -> (&'static Signature, Constraint);

    #[doc(hidden)]
    fn __run(&self, call: HookCall<'_>) -> Result<(), Error>;
}

/// A message that has reached a hook. Only this crate can make one.
pub struct HookCall<'a> {
    pub(super) receiver: &'a AnyObject,
    pub(super) frame: &'a mut dyn Frame,
    pub(super) next: &'a Next<'a>,
}

impl<'a> HookCall<'a> {
    /// # Safety
    /// `hook` is sound whatever the lifetimes in `This` and `A` really are.
    #[inline(always)]
    unsafe fn run<This: ObjectRef, A: Arguments, R: Return>(
        self,
        hook: impl Fn(This, Original<'a>, A) -> R,
    ) -> Result<(), Error> {
        let Self { receiver, frame, next } = self;
        let (place, original) = (NonNull::from(receiver), Original { receiver, next });
        // SAFETY: the hook is sound whatever the lifetimes really are, and `place` holds a receiver that it admits.
        unsafe {
            if let Some(call) = Call::of(frame)
                && This::Class::CONSTRAINT.admits(receiver)
                && call.answer_with(
                    #[inline(always)]
                    |arguments| hook(This::borrow_from(&place), original, arguments),
                )
            {
                return Ok(());
            }
            Self::run_checking(hook, original, frame)
        }
    }

    /// For a frame whose types are not exactly the hook's.
    ///
    /// # Safety
    /// As for [`run`](Self::run).
    #[inline(never)]
    unsafe fn run_checking<This: ObjectRef, A: Arguments, R: Return>(
        hook: impl Fn(This, Original<'a>, A) -> R,
        original: Original<'a>,
        frame: &mut dyn Frame,
    ) -> Result<(), Error> {
        let body = |this, arguments| hook(this, original, arguments);
        // SAFETY: the hook is sound whatever the lifetimes really are.
        unsafe { Implementation::lend(&body, |hook| frame.call(hook, original.receiver, original.next.selector)) }
    }
}

/// What is under a hook.
#[derive(Clone, Copy)]
pub struct Original<'r> {
    receiver: &'r AnyObject,
    next: &'r Next<'r>,
}

impl<'r> Original<'r> {
    /// Sends the message on, with the checks of any send.
    #[inline(always)]
    pub fn call<C: Carriage<'r, A, R>, A, R>(self, arguments: A) -> R {
        // SAFETY: the arguments end with the send, whose answer the result is.
        unsafe { C::unwrap_result(self.next.send(self.receiver, C::wrap_arguments(arguments)).or_raise()) }
    }
}

/// # Safety
/// `T` is `At` but for its outer lifetime, which is not relied on.
#[inline(always)]
unsafe fn with_own_lifetime<T: Encode>(value: At<'_, T>) -> T {
    // SAFETY: the types differ only in a lifetime, and the original is not dropped.
    unsafe { mem::transmute_copy(&ManuallyDrop::new(value)) }
}

/// A hook that takes its receiver, original and arguments for any lifetime, and so can keep no borrow. As a trait of
/// its own, the bound is checked after the types are known, which an `impl Fn` needs.
pub trait KeepsNoBorrow<This, A, R> {
    /// # Safety
    /// `original` is given borrows that may be shorter than its types say, and keeps none of them.
    unsafe fn __call_lending(&self, this: This, original: impl Fn(A) -> R, arguments: A) -> R;
}

macro_rules! hook_body {
    ($($A:ident $value:ident $index:tt)*) => {
        impl<F, This: ObjectRef, $($A: Encode,)* R: Return> KeepsNoBorrow<This, ($($A,)*), R> for F
        where
            F: for<'a> Fn(This::At<'a>, &'a (dyn Fn($(At<'_, $A>),*) -> R + 'a), $(At<'a, $A>),*) -> R,
        {
            #[allow(unused_unsafe, clippy::unused_unit)]
            #[inline(always)]
            unsafe fn __call_lending(&self, this: This, original: impl Fn(($($A,)*)) -> R, ($($value,)*): ($($A,)*)) -> R {
                // SAFETY: only lifetimes change, and neither the closure nor `original` relies on them.
                unsafe {
                    // A closure may carry an attribute only as an argument, hence `identity`.
                    let original: &dyn Fn($(At<'_, $A>),*) -> R = &identity(#[inline(always)] move |$($value: At<'_, $A>),*| original(($(with_own_lifetime::<$A>($value),)*)));
                    let hook: &dyn for<'a> Fn(This::At<'a>, &'a (dyn Fn($(At<'_, $A>),*) -> R + 'a), $(At<'a, $A>),*) -> R = self;
                    hook(mem::transmute_copy(&ManuallyDrop::new(this)), original, $(mem::transmute_copy(&ManuallyDrop::new($value))),*)
                }
            }
        }

        // SAFETY: the closure keeps no borrow. The `Fn` bound only lets the compiler infer the types.
        unsafe impl<F, This: ObjectRef, Under, $($A: Encode,)* R: Return> HookBody<(This, Under, ($($A,)*), R)> for F
        where
            F: Fn(This, Under, $($A),*) -> R + KeepsNoBorrow<This, ($($A,)*), R> + 'static,
        {
            fn __types() -> (&'static Signature, Constraint) {
                (Signature::of::<($($A,)*), R>(), This::Class::CONSTRAINT)
            }

            #[inline(always)]
            fn __run(&self, call: HookCall<'_>) -> Result<(), Error> {
                // SAFETY: the closure keeps no borrow, and neither does the method that `original` passes them on to.
                unsafe {
                    call.run(#[inline(always)] move |this, original, arguments| {
                        self.__call_lending(this, #[inline(always)] move |arguments| original.call::<Encoded, _, _>(arguments), arguments)
                    })
                }
            }
        }
    };
}

for_each_arity!(hook_body);

/// A hook of a signature's own types, around a method of those that `C` carries.
pub struct CarriedHook<F, C, This, A, R>(F, PhantomData<fn(C, This, A, R)>);

/// What `hook_closure!` expands to.
///
/// # Safety
/// `hook` keeps neither its receiver nor the original, and is sound for all the lifetimes that `C` describes.
pub unsafe fn hook_closure<C, This, A, R, F>(hook: F) -> CarriedHook<F, C, This, A, R>
where
    F: Fn(This, Original<'static>, A) -> R,
{
    CarriedHook(hook, PhantomData)
}

// SAFETY: whoever made it has vouched for the closure.
#[diagnostic::do_not_recommend]
unsafe impl<F, C, This: ObjectRef + 'static, A: 'static, R: 'static> HookBody<()> for CarriedHook<F, C, This, A, R>
where
    F: Fn(This, Original<'static>, A) -> R + 'static,
    C: Carriage<'static, A, R> + HidesNothing + 'static,
{
    fn __types() -> (&'static Signature, Constraint) {
        (Signature::of::<C::Arguments, C::Result>(), This::Class::CONSTRAINT)
    }

    fn __run(&self, call: HookCall<'_>) -> Result<(), Error> {
        // SAFETY: the closure keeps no borrow but in its result, whose lifetimes the sender knows.
        unsafe {
            call.run(|this, original, arguments| {
                let original = mem::transmute::<Original<'_>, Original<'static>>(original);
                C::wrap_result(self.0(this, original, C::unwrap_arguments(arguments)))
            })
        }
    }
}
