//! A message's arguments, as a tuple.

use std::ffi::c_void;
use std::mem::{self, MaybeUninit};
use std::ptr::NonNull;

use super::c_entry::{BoundMethod, CFunction, CallFromC, Thunk};
use super::{Imp, MethodBody, Values, c_call};
use crate::error::Error;
use crate::marshal::boxed::{self, Boxed};
use crate::marshal::passing::{AbiValue, Passing};
use crate::marshal::{Encode, ObjectRef, Return, TypeInfo, Value, for_each_arity};
use crate::object::AnyObject;

/// A tuple of up to 12 [`Encode`] values: the arguments of one message.
///
/// # Safety
/// Only this crate implements the trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list of arguments",
    note = "arguments are a tuple of at most 12 values, such as `()`, `(a,)` or `(a, b)`"
)]
pub unsafe trait Arguments: Sized {
    #[doc(hidden)]
    type AbiValues;
    #[doc(hidden)]
    type Keeps;
    /// The tuple with any borrow made `'static`.
    #[doc(hidden)]
    type Static: 'static;
    /// An owned form of each argument.
    #[doc(hidden)]
    type Owned;
    #[doc(hidden)]
    type CFunction<F: MethodBody<This, Self, R>, This: ObjectRef, R: Return>: CFunction;
    #[doc(hidden)]
    const TYPES: &'static [&'static TypeInfo];

    #[doc(hidden)]
    fn lend(self) -> (Self::AbiValues, Self::Keeps);

    /// # Safety
    /// As for [`Passing::receive`], for each.
    #[doc(hidden)]
    unsafe fn receive(abi_values: *mut Self::AbiValues) -> Self;

    /// The first object argument that `parameters` do not admit, with its index.
    #[doc(hidden)]
    fn unfit_object(&self, parameters: &[&TypeInfo]) -> Option<(usize, Option<&AnyObject>)>;

    /// A copy of each argument that can be copied.
    #[doc(hidden)]
    fn values(&self) -> Vec<Option<Value>>;

    /// # Safety
    /// As for [`boxed::hold`], for each.
    #[doc(hidden)]
    unsafe fn hold(self) -> Vec<Box<dyn Boxed>>;

    /// Fails with the index of an argument that is gone.
    ///
    /// # Safety
    /// `boxed` is left alone while the result is used.
    #[doc(hidden)]
    unsafe fn from_boxed(boxed: &mut [Box<dyn Boxed>]) -> Result<Self, usize>;

    /// Converts each value. Fails with the index of one that does not convert.
    #[doc(hidden)]
    fn own_values(values: &mut Values<'_>) -> Result<Self::Owned, (usize, Error)>;

    /// The arguments for one call.
    ///
    /// # Safety
    /// `owned` is left alone while the result is used.
    #[doc(hidden)]
    unsafe fn from_owned(owned: &mut Self::Owned) -> Option<Self>;

    /// # Safety
    /// C has these types, and `imp` takes them.
    #[doc(hidden)]
    unsafe fn call_c<R: Return>(
        imp: Imp,
        receiver: NonNull<AnyObject>,
        selector: *const c_void,
        abi_values: Self::AbiValues,
    ) -> MaybeUninit<AbiValue<R>>;

    /// A C function that takes a `BoundMethod`, a receiver and these arguments.
    #[doc(hidden)]
    fn bound_entry<R: Return>() -> *const c_void;
}

macro_rules! arguments {
    ($($A:ident $value:ident $index:tt)*) => {
        // SAFETY: each item is that of `Encode`, place by place.
        #[allow(unused_variables, unused_unsafe, clippy::unused_unit)]
        unsafe impl<$($A: Encode),*> Arguments for ($($A,)*) {
            type AbiValues = ($(AbiValue<$A>,)*);
            type Keeps = ($(<$A::Passing as Passing<$A>>::Keep,)*);
            type Static = ($(<$A::Passing as Passing<$A>>::Static,)*);
            type Owned = ($(Option<<$A::Passing as Passing<$A>>::Owned>,)*);
            type CFunction<F: MethodBody<This, Self, R>, This: ObjectRef, R: Return> = Thunk<F, This, Self, R>;
            const TYPES: &'static [&'static TypeInfo] = &[$(TypeInfo::of::<$A>()),*];

            #[inline(always)]
            fn lend(self) -> (Self::AbiValues, Self::Keeps) {
                $(let $value = $A::Passing::lend(self.$index);)*
                (($($value.0,)*), ($($value.1,)*))
            }

            #[inline(always)]
            unsafe fn receive(abi_values: *mut Self::AbiValues) -> Self {
                // Objects come last: retaining a dying one panics, and by then every other value must have an owner.
                // SAFETY: the values came from `lend` and fit their types; each ABI value is received once.
                unsafe {
                    $(let $value = match const { $A::Passing::OBJECT.is_none() } {
                        true => Some($A::Passing::receive(&raw mut (*abi_values).$index)),
                        false => None,
                    };)*
                    ($(match $value {
                        Some(value) => value,
                        None => $A::Passing::receive(&raw mut (*abi_values).$index),
                    },)*)
                }
            }

            #[inline(always)]
            fn unfit_object(&self, parameters: &[&TypeInfo]) -> Option<(usize, Option<&AnyObject>)> {
                $(if const { $A::Passing::OBJECT.is_some() } {
                    let object = $A::Passing::object(&self.$index);
                    if !parameters[$index].admits(object) {
                        return Some(($index, object));
                    }
                })*
                None
            }

            fn values(&self) -> Vec<Option<Value>> {
                vec![$(boxed::copy_value(&self.$index)),*]
            }

            unsafe fn hold(self) -> Vec<Box<dyn Boxed>> {
                // SAFETY: the borrows are ended before they expire.
                unsafe { vec![$(boxed::hold(self.$index)),*] }
            }

            unsafe fn from_boxed(boxed: &mut [Box<dyn Boxed>]) -> Result<Self, usize> {
                // SAFETY: `boxed` is left alone while the result is used.
                Ok(unsafe { ($(boxed::lend_as(&mut *boxed[$index]).ok_or::<usize>($index)?,)*) })
            }

            #[inline(always)]
            fn own_values(values: &mut Values<'_>) -> Result<Self::Owned, (usize, Error)> {
                Ok(($(Some(values.own::<$A>($index)?),)*))
            }

            #[inline(always)]
            unsafe fn from_owned(owned: &mut Self::Owned) -> Option<Self> {
                // SAFETY: `owned` is left alone while the result is used.
                Some(unsafe { ($($A::Passing::from_kept_once(&mut owned.$index)?,)*) })
            }

            unsafe fn call_c<R: Return>(
                imp: Imp,
                receiver: NonNull<AnyObject>,
                selector: *const c_void,
                abi_values: Self::AbiValues,
            ) -> MaybeUninit<AbiValue<R>> {
                // SAFETY: `imp` takes the receiver, the selector and these types, all of which C has.
                unsafe {
                    let imp = mem::transmute::<
                        Imp,
                        unsafe extern "C-unwind" fn(NonNull<AnyObject>, *const c_void, $(MaybeUninit<AbiValue<$A>>),*) -> MaybeUninit<AbiValue<R>>,
                    >(imp);
                    imp(receiver, selector, $(c_call::export::<$A>(abi_values.$index)),*)
                }
            }

            fn bound_entry<R: Return>() -> *const c_void {
                /// # Safety
                /// The receiver is live, and the arguments have the types of the bound method's encoding.
                unsafe extern "C-unwind" fn entry<$($A: Encode,)* R: Return>(
                    bound: &BoundMethod,
                    receiver: NonNull<AnyObject>,
                    $($value: MaybeUninit<AbiValue<$A>>,)*
                ) -> MaybeUninit<AbiValue<R>> {
                    // SAFETY: C calls an IMP with a live receiver and the types in its encoding.
                    unsafe {
                        let call = CallFromC::new::<&AnyObject>(receiver, bound.selector.as_ptr());
                        call.run_bound::<($($A,)*), R>(bound.method, ($(call.import::<$A>($value, $index),)*))
                    }
                }
                entry::<$($A,)* R> as *const c_void
            }
        }
    };
}

for_each_arity!(arguments);
