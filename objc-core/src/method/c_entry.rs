//! The C side of a Rust method. Ownership families and `BOOL` exist only here.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem::{self, MaybeUninit};
use std::ptr::NonNull;

use super::c_call::{in_pool_of_caller, note_being_made_by_c, was_substituted_by_objc};
use super::entry::enter;
use super::frame::{Call, Frame, MessageName};
use super::{Arguments, Imp, Implementation, MethodBody, Signature};
use crate::error::{Error, ErrorKind, type_name};
use crate::marshal::object_ref::{ObjectAbiValue, take_failure};
use crate::marshal::passing::{AbiValue, At, Passing};
use crate::marshal::{Encode, ObjectRef, Return, for_each_arity, is_valid_from_c};
use crate::object::{AnyObject, Flags, Id, ObjectType};
use crate::selector::{Family, Sel};
use crate::upcalls::{self, throw};

/// A function that takes its receiver and arguments for any lifetime, and so can keep no borrow. As a trait of its own,
/// the bound is checked after the types are known, which an `impl Fn` needs.
pub trait KeepsNoBorrow<This, A, R> {}

/// The C function of the method body `F`.
pub struct Thunk<F, This, A, R>(PhantomData<(F, This, A, R)>);

pub trait CFunction {
    /// `None` for a body with captures, which needs a trampoline.
    const IMP: Option<Imp>;
}

macro_rules! method_body {
    ($($A:ident $value:ident $index:tt)*) => {
        impl<F, This: ObjectRef, $($A: Encode,)* R> KeepsNoBorrow<This, ($($A,)*), R> for F
        where
            F: for<'a> Fn(This::At<'a>, $(At<'a, $A>),*) -> R,
        {
        }

        // SAFETY: the body keeps no borrow. The `Fn` bound only lets the compiler infer the types.
        unsafe impl<F, This: ObjectRef, $($A: Encode,)* R: Return> MethodBody<This, ($($A,)*), R> for F
        where
            F: Fn(This, $($A),*) -> R + KeepsNoBorrow<This, ($($A,)*), R> + Send + Sync + 'static,
        {
            #[inline(always)]
            fn call(&self, this: This, ($($value,)*): ($($A,)*)) -> R {
                self(this, $($value),*)
            }
        }

        impl<F, This: ObjectRef, $($A: Encode,)* R: Return> CFunction for Thunk<F, This, ($($A,)*), R>
        where
            F: MethodBody<This, ($($A,)*), R>,
        {
            const IMP: Option<Imp> = {
                /// # Safety
                /// The receiver is live, the selector is a `SEL` or null, and the arguments have the types of the
                /// encoding.
                unsafe extern "C-unwind" fn thunk<F: MethodBody<This, ($($A,)*), R>, This: ObjectRef, $($A: Encode,)* R: Return>(
                    receiver: NonNull<AnyObject>,
                    selector: *const c_void,
                    $($value: MaybeUninit<AbiValue<$A>>,)*
                ) -> MaybeUninit<AbiValue<R>> {
                    // SAFETY: C calls an IMP with a live receiver, its selector, and the types in its encoding.
                    unsafe {
                        let call = CallFromC::new::<This>(receiver, selector);
                        // An `F` has been made, and this is an IMP only if it has no size.
                        let body = NonNull::<F>::dangling().as_ref();
                        call.run(($(call.import::<$A>($value, $index),)*), |this, arguments| {
                            call.keep_objc_ivars(body.call(this, arguments))
                        })
                    }
                }

                if !Signature::of::<($($A,)*), R>().is_callable_from_c() {
                    Some(refuse::<F, This, ($($A,)*), R>)
                } else if size_of::<F>() == 0 {
                    // SAFETY: an `Imp` is cast back to its real type before it is called.
                    Some(unsafe { mem::transmute::<*const (), Imp>(thunk::<F, This, $($A,)* R> as *const ()) })
                } else {
                    None
                }
            };
        }
    };
}

for_each_arity!(method_body);

/// Stands in for a method that C cannot call. It takes nothing, since the caller's idea of the registers is unknown.
extern "C-unwind" fn refuse<F: MethodBody<This, A, R>, This, A: Arguments, R: Return>() {
    let (method, signature) = (F::name(), Signature::of::<A, R>());
    let message = format!("{method} cannot be called from C, which lacks some of the types in `{signature}`");
    throw(Error::new(ErrorKind::TypeMismatch, message))
}

/// What a trampoline passes in place of `self` and `_cmd`, to run a method that has no IMP of its own.
pub struct BoundMethod {
    /// The method to run.
    pub method: &'static Implementation,
    /// The selector that it was sent with.
    pub selector: Sel,
}

pub(super) struct CallFromC<'a> {
    receiver: &'a AnyObject,
    selector: Sel,
}

impl CallFromC<'_> {
    /// # Safety
    /// The receiver is live, and `selector` is a `SEL` or null.
    #[inline]
    pub(super) unsafe fn new<This: ObjectRef>(receiver: NonNull<AnyObject>, selector: *const c_void) -> Self {
        // SAFETY: the receiver is live, and the selector is a `SEL` or null.
        let (receiver, selector) = unsafe { (receiver.as_ref(), Sel::from_c(selector)) };
        let call = Self { receiver, selector: selector.unwrap_or_else(null_selector) };
        if !This::Class::CONSTRAINT.admits(receiver) {
            call.refuse("the receiver", type_name::<This>);
        }
        call
    }

    /// # Safety
    /// `argument` holds a value of the C type for `T`.
    #[inline]
    pub(super) unsafe fn import<T: Encode>(&self, mut argument: MaybeUninit<AbiValue<T>>, index: usize) -> AbiValue<T> {
        // SAFETY: the argument is a value of the C type for `T`; the ABI value is valid once it has been checked.
        unsafe {
            if !is_valid_from_c::<T>(&mut argument) {
                self.refuse_argument(index, type_name::<T>);
            }
            argument.assume_init()
        }
    }

    /// # Safety
    /// As for `run`. A caller in C answers for an unsafe method itself.
    pub(super) unsafe fn run_bound<A: Arguments, R: Return>(
        &self,
        method: &Implementation,
        abi_values: A::AbiValues,
    ) -> MaybeUninit<AbiValue<R>> {
        // SAFETY: the values came from `import`, and C answers for an unsafe method; the frame ends here.
        unsafe {
            self.run(abi_values, |this: &AnyObject, arguments: A| {
                let mut frame = Call::<A, R>::new_unsafe(arguments);
                in_pool_of_caller(|| frame.call(method, this, self.selector)).unwrap_or_else(|error| throw(error));
                self.keep_objc_ivars(frame.into_result())
            })
        }
    }

    /// # Safety
    /// `abi_values` came from `import`, and `body` keeps no borrow. For an `init` that returns an object, the caller
    /// gives up its reference to the receiver.
    #[inline]
    unsafe fn run<This: ObjectRef, A: Arguments, R: Return>(
        &self,
        abi_values: A::AbiValues,
        body: impl FnOnce(This, A) -> R,
    ) -> MaybeUninit<AbiValue<R>> {
        let returns_object = <R as Encode>::Passing::OBJECT.is_some();
        let family = if returns_object { self.selector.family() } else { Family::None };
        let _note = (family != Family::None).then(|| note_being_made_by_c(self.receiver));
        // SAFETY: the values came from `import`, and an `init` owns its receiver; the result's ABI value is an object
        // pointer or an `R`, and C takes it undropped.
        unsafe {
            let _consumed = (family == Family::Init).then(|| Id::<AnyObject>::adopt(self.receiver));
            let mut result = MaybeUninit::new(enter(self.receiver.into(), abi_values, body));
            if returns_object {
                export_object(result.as_ptr().cast::<ObjectAbiValue>().read(), family);
            } else {
                R::__export(result.as_mut_ptr().cast());
            }
            result
        }
    }

    /// An Objective-C `init` goes on to write its ivars into whatever its superclass's returns.
    #[inline]
    fn keep_objc_ivars<R: Return>(&self, result: R) -> R {
        if let Some(object) = <R as Encode>::Passing::object(&result)
            && self.selector.family() == Family::Init
        {
            self.require_objc_ivars(object);
        }
        result
    }

    #[inline(never)]
    fn require_objc_ivars(&self, object: &AnyObject) {
        if object.address() != self.receiver.address()
            && let Some(objc_class) = self.receiver.isa().ancestors().find(|ancestor| ancestor.has(Flags::OBJC))
            && !object.is_kind_of(objc_class)
            && !was_substituted_by_objc(self.receiver, object)
        {
            let message =
                format!("it returned an instance of {}, which lacks the ivars of {objc_class}", object.class());
            throw(Error::new(ErrorKind::TypeMismatch, message).during(MessageName::of(self.receiver, self.selector)));
        }
    }

    #[cold]
    fn refuse_argument(&self, index: usize, expected: fn() -> String) -> ! {
        self.refuse(&format!("argument {index}"), expected)
    }

    #[cold]
    fn refuse(&self, what: &str, expected: fn() -> String) -> ! {
        let error = Error::new(ErrorKind::TypeMismatch, format!("{what} from C is not a valid `{}`", expected()));
        throw(error.during(MessageName::of(self.receiver, self.selector)))
    }
}

#[cold]
fn null_selector() -> Sel {
    Sel::register("<null selector>")
}

/// # Safety
/// The caller owns a reference to `result`.
#[inline(never)]
unsafe fn export_object(result: ObjectAbiValue, family: Family) {
    match result {
        // SAFETY: the result is a reference that we own.
        Some(object) if family == Family::None => upcalls::autorelease(unsafe { Id::adopt(object.as_ref()) }),
        Some(_) => {}
        None => take_failure().map_or((), |error| throw(error)),
    }
}
