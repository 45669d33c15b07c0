//! Hooks: typed closures around a method of a class or of one object.

use std::marker::PhantomData;
use std::mem::{self, ManuallyDrop};
use std::sync::Arc;

use super::chain::{cannot_hook, hook_class, hookable_signature};
use super::{Guard, Hook, Next, SharedGuard};
use crate::error::{Error, ErrorKind, OrRaise};
use crate::marshal::{At, Encode, ObjectRef, Return, for_each_arity};
use crate::method::{Arguments, Call, Frame, Implementation, Signature};
use crate::object::{AnyObject, Class, ObjectType};
use crate::ownership::Weak;
use crate::selector::Sel;

/// A closure that can be a hook. It takes the receiver, the original as a `&dyn Fn`, then the method's arguments:
/// `|this: &Counter, original: &dyn Fn(u32) -> u32, step: u32| original(step * 2)`.
///
/// # Safety
/// Only this crate implements the trait.
#[diagnostic::on_unimplemented(
    message = "this cannot be a hook",
    note = "a hook writes out every type, as in `|this: &Counter, original: &dyn Fn(u32) -> u32, step: u32| original(step)`"
)]
pub unsafe trait HookBody<Marker>: 'static {
    #[doc(hidden)]
    type This: ObjectRef;
    #[doc(hidden)]
    type Arguments: Arguments;
    #[doc(hidden)]
    type Result: Return;

    /// It is sound whatever the lifetimes in the receiver and arguments really are.
    ///
    /// # Safety
    /// So is `original`: it is given borrows that may be shorter than its types say, and keeps none of them.
    #[doc(hidden)]
    unsafe fn __call(
        &self,
        this: Self::This,
        original: &dyn Fn(Self::Arguments) -> Self::Result,
        arguments: Self::Arguments,
    ) -> Self::Result;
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
    /// As for [`HookBody::__call`].
    unsafe fn __call_lending(&self, this: This, original: &dyn Fn(A) -> R, arguments: A) -> R;
}

macro_rules! hook_body {
    ($($A:ident $value:ident $index:tt)*) => {
        impl<F, This: ObjectRef, $($A: Encode,)* R: Return> KeepsNoBorrow<This, ($($A,)*), R> for F
        where
            F: for<'a> Fn(This::At<'a>, &'a (dyn Fn($(At<'_, $A>),*) -> R + 'a), $(At<'a, $A>),*) -> R,
        {
            #[allow(unused_unsafe, clippy::unused_unit)]
            unsafe fn __call_lending(&self, this: This, original: &dyn Fn(($($A,)*)) -> R, ($($value,)*): ($($A,)*)) -> R {
                // SAFETY: only lifetimes change, and neither the closure nor `original` relies on them.
                unsafe {
                    let original: &dyn Fn($(At<'_, $A>),*) -> R = &|$($value),*| original(($(with_own_lifetime::<$A>($value),)*));
                    let hook: &dyn for<'a> Fn(This::At<'a>, &'a (dyn Fn($(At<'_, $A>),*) -> R + 'a), $(At<'a, $A>),*) -> R = self;
                    hook(mem::transmute_copy(&ManuallyDrop::new(this)), original, $(mem::transmute_copy(&ManuallyDrop::new($value))),*)
                }
            }
        }

        // SAFETY: the closure keeps no borrow. The `Fn` bound only lets the compiler infer the types.
        unsafe impl<F, This: ObjectRef, Original, $($A: Encode,)* R: Return> HookBody<(This, Original, ($($A,)*), R)> for F
        where
            F: Fn(This, Original, $($A),*) -> R + KeepsNoBorrow<This, ($($A,)*), R> + 'static,
        {
            type This = This;
            type Arguments = ($($A,)*);
            type Result = R;

            unsafe fn __call(&self, this: This, original: &dyn Fn(($($A,)*)) -> R, arguments: ($($A,)*)) -> R {
                // SAFETY: `original` keeps no borrow.
                unsafe { self.__call_lending(this, original, arguments) }
            }
        }
    };
}

for_each_arity!(hook_body);

struct TypedHook<F, Marker>(F, PhantomData<fn(Marker)>);

impl<F: HookBody<Marker>, Marker> Hook for TypedHook<F, Marker> {
    fn run(&self, receiver: &AnyObject, frame: &mut dyn Frame, next: Next<'_>) -> Result<(), Error> {
        let original = |arguments| {
            let mut frame = Call::new(arguments);
            next.call(receiver, &mut frame).or_raise();
            frame.into_result()
        };
        // SAFETY: `original` only passes its arguments on to another method, which keeps no borrow.
        let body = |this, arguments| unsafe { self.0.__call(this, &original, arguments) };
        // SAFETY: a `HookBody` is sound whatever the lifetimes really are.
        unsafe { Implementation::lend(&body, |hook| frame.call(hook, receiver, next.selector)) }
    }
}

/// Checks the closure's types against the method's, which they must equal.
fn checked<F: HookBody<Marker>, Marker>(
    class: &'static Class,
    selector: Sel,
    hook: F,
) -> Result<Arc<TypedHook<F, Marker>>, Error> {
    let own = Signature::of::<F::Arguments, F::Result>();
    let checked = hookable_signature(class, selector).and_then(|method| {
        <F::This as ObjectRef>::Class::CONSTRAINT.require_instances_of(class)?;
        let agree = own.can_replace(method, selector) && method.can_replace(own, selector);
        let message = || format!("the method is `{method}`, but the hook is `{own}`");
        agree.then_some(()).ok_or_else(|| Error::new(ErrorKind::TypeMismatch, message()))
    });
    if let Err(error) = checked {
        // Were its captures to panic as the function returns, the error would leak.
        drop(hook);
        return Err(cannot_hook(class, selector)(error));
    }
    Ok(Arc::new(TypedHook(hook, PhantomData)))
}

impl Class {
    /// Wraps a method for this class and the subclasses that inherit it, until the guard is dropped. Hook a class
    /// method on the metaclass, `class.isa()`.
    ///
    /// The newest hook runs first. A subclass's hooks run before its superclass's, and an object's before both.
    ///
    /// ```
    /// # use objc_core::prelude::*;
    /// #[objc_class]
    /// #[derive(Default)]
    /// struct Till;
    ///
    /// #[objc_class]
    /// impl Till {
    ///     #[objc_method]
    ///     fn total(&self, items: u32) -> u32 {
    ///         items * 10
    ///     }
    /// }
    ///
    /// let sale = Till::class().hook(sel!(total:), |_: &Till, original: &dyn Fn(u32) -> u32, items: u32| original(items) / 2)?;
    /// assert_eq!(Till::new().total(3), 15);
    /// drop(sale);
    /// assert_eq!(Till::new().total(3), 30);
    /// # Ok::<(), objc_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such method, it is unsafe, or the closure's types are not the method's.
    pub fn hook<M: 'static>(&self, selector: Sel, hook: impl HookBody<M> + Send + Sync) -> Result<SharedGuard, Error> {
        hook_class(self.immortal(), selector, checked(self.immortal(), selector, hook)?)
    }
}

impl AnyObject {
    /// Wraps a method for this object alone, until the guard is dropped or the object dies. See [`Class::hook`].
    ///
    /// # Errors
    /// As there; also if the object is thread-safe, which takes [`hook_shared`](Self::hook_shared).
    pub fn hook<M: 'static>(&self, selector: Sel, hook: impl HookBody<M>) -> Result<Guard, Error> {
        self.require_confined("hook")?;
        let hook = checked(self.isa().without_generated(), selector, hook)?;
        // SAFETY: the object is confined to this thread.
        unsafe { self.add_hook(selector, hook) }.map(|id| Guard::new(remover(self, id)))
    }

    /// [`hook`](Self::hook) for a thread-safe object.
    ///
    /// # Errors
    /// As for [`Class::hook`]; also if the object is confined, or is a class or tagged pointer, which has no isa of its
    /// own.
    pub fn hook_shared<M: 'static>(
        &self,
        selector: Sel,
        hook: impl HookBody<M> + Send + Sync,
    ) -> Result<SharedGuard, Error> {
        let object = self.require_shared("hook")?;
        let hook = checked(self.isa().without_generated(), selector, hook)?;
        // SAFETY: the closure is `Send + Sync`.
        unsafe { self.add_hook(selector, hook) }.map(|id| SharedGuard::new(remover(object, id)))
    }
}

/// Takes a hook off `object`, if that still lives. It is `Send` if the object's type is.
pub(crate) fn remover<T: ObjectType>(object: &T, id: super::isa::HookId) -> impl FnOnce() + use<T> {
    let object = Weak::from(object);
    move || {
        if let Some(object) = object.upgrade() {
            object.as_object().remove_hook(id);
        }
    }
}
