//! Entries: the functions through which Rust calls an implementation.

use std::any::Any;
use std::mem::{self, ManuallyDrop, MaybeUninit};
use std::ptr::{self, NonNull};

use super::c_call::enter_objc;
use super::frame::{Call, Frame};
use super::{Arguments, Implementation, MethodBody, Slot};
use crate::error::Error;
use crate::marshal::encode::{claim, give};
use crate::marshal::passing::AbiValue;
use crate::marshal::{ObjectRef, Return, TypeInfo, Unfit, fail_with};
use crate::object::{AnyObject, Cached};
use crate::selector::Sel;
use crate::sync::rarely;

/// How Rust calls every implementation. The receiver is borrowed, the result is owned, and the second parameter is a
/// context. A warm send leaves out the selector, which its context holds for the few entries that want it.
pub(super) type Entry<A, R> =
    unsafe fn(NonNull<AnyObject>, *const (), MaybeUninit<Sel>, <A as Arguments>::AbiValues) -> AbiValue<R>;

/// # Safety
/// `entry` is an [`Entry`] with the same ABI values, which takes this context and these objects.
#[inline(always)]
pub(super) unsafe fn call_entry<A: Arguments, R: Return>(
    entry: *const (),
    receiver: &AnyObject,
    context: *const (),
    selector: MaybeUninit<Sel>,
    arguments: A,
) -> Result<R, Unfit> {
    // SAFETY: `entry` takes this context and these ABI values; only lifetimes differ.
    unsafe {
        let entry = mem::transmute::<*const (), Entry<A, R>>(entry);
        let (abi_values, _keeps) = arguments.lend();
        claim(entry(receiver.into(), context, selector, abi_values))
    }
}

/// The entry of a function or closure `F`, whose context is its implementation.
///
/// # Safety
/// `method` is an implementation of an `F`, and the call has been checked against it.
#[inline(always)]
pub(super) unsafe fn enter_body<F: MethodBody<This, A, R>, This: ObjectRef, A: Arguments, R: Return>(
    receiver: NonNull<AnyObject>,
    method: *const (),
    _: MaybeUninit<Sel>,
    abi_values: A::AbiValues,
) -> AbiValue<R> {
    // SAFETY: an `F` has been made, and one with a size is the implementation's `body`. An entry's caller has checked
    // the receiver and arguments.
    unsafe {
        let body: &F = if size_of::<F>() == 0 { NonNull::dangling().as_ref() } else { &*body_of(method) };
        enter(receiver, abi_values, |this, arguments| body.call(this, arguments))
    }
}

/// # Safety
/// `method` is an implementation.
#[inline(always)]
pub(super) unsafe fn body_of<F>(method: *const ()) -> *const F {
    // SAFETY: `method` points at an implementation.
    unsafe { (*method.cast::<Implementation>()).body.cast() }
}

/// Runs whichever implementation a cache slot holds by now. That is nearly always the one whose `cached_entry` this
/// is, so `usual`, its entry, is tried first and can be inlined.
///
/// # Safety
/// As for [`Implementation::call_cached`].
#[inline(always)]
pub(super) unsafe fn enter_through_cache<A: Arguments, R: Return>(
    usual: Entry<A, R>,
    receiver: NonNull<AnyObject>,
    cached: *const (),
    abi_values: A::AbiValues,
) -> AbiValue<R> {
    // SAFETY: the slot holds only implementations that this call was checked against; each entry gets its own
    // implementation.
    unsafe {
        let cached = &*cached.cast::<Cached>();
        let (method, selector) = (cached.data(), || MaybeUninit::new(Sel::from_identity(cached.subject())));
        let entry = (*method.cast::<Implementation>()).entry;
        if entry == usual as *const () {
            return usual(receiver, method, selector(), abi_values);
        }
        rarely();
        mem::transmute::<*const (), Entry<A, R>>(entry)(receiver, method, selector(), abi_values)
    }
}

/// Turns the ABI values back into Rust values for `body`.
///
/// # Safety
/// The receiver and each object argument fit their types, and `body` keeps no borrow.
#[inline(always)]
pub(super) unsafe fn enter<This: ObjectRef, A: Arguments, R: Return>(
    receiver: NonNull<AnyObject>,
    abi_values: A::AbiValues,
    body: impl FnOnce(This, A) -> R,
) -> AbiValue<R> {
    let mut abi_values = ManuallyDrop::new(abi_values);
    // SAFETY: the receiver and objects fit their types; `receiver` and `abi_values` stay in this frame until `body`
    // returns.
    let (arguments, this) = unsafe { (A::receive(&raw mut *abi_values), This::borrow_from(&raw const receiver)) };
    give(body(this, arguments))
}

/// Handles calls of any signature. On success the frame has been called.
pub(crate) trait Interceptor: Any + Send + Sync {
    fn intercept(&self, receiver: &AnyObject, frame: &mut dyn Frame) -> Result<(), Error>;
}

/// An implementation's entry, and the one that a cache holds for it.
pub(super) type Entries = (*const (), *const ());

/// The entries behind [`Implementation::intercepting`].
pub(super) const fn interceptor_entries<A: Arguments, R: Return>() -> Entries {
    // SAFETY: only `call_cached` calls this.
    let through_cache: Entry<A, R> = |receiver, cached, _, abi_values| unsafe {
        enter_through_cache::<A, R>(intercept::<A, R>, receiver, cached, abi_values)
    };
    (intercept::<A, R> as *const (), through_cache as *const ())
}

/// The entries of a slot whose closures take `A` and return `R`.
pub(super) const fn slot_entries<A: Arguments, R: Return>() -> Entries {
    // SAFETY: only `call_cached` calls this.
    let through_cache: Entry<A, R> = |receiver, cached, _, abi_values| unsafe {
        enter_through_cache::<A, R>(enter_slot::<A, R>, receiver, cached, abi_values)
    };
    (enter_slot::<A, R> as *const (), through_cache as *const ())
}

/// The entries behind [`Implementation::of_imp`].
pub(super) const fn objc_entries<A: Arguments, R: Return>() -> Entries {
    // SAFETY: only `call_cached` calls this.
    let through_cache: Entry<A, R> = |receiver, cached, _, abi_values| unsafe {
        enter_through_cache::<A, R>(enter_objc::<A, R>, receiver, cached, abi_values)
    };
    (enter_objc::<A, R> as *const (), through_cache as *const ())
}

/// # Safety
/// `method` stands for a slot, and the call has been checked against it.
#[inline(always)]
unsafe fn enter_slot<A: Arguments, R: Return>(
    receiver: NonNull<AnyObject>,
    method: *const (),
    selector: MaybeUninit<Sel>,
    abi_values: A::AbiValues,
) -> AbiValue<R> {
    // SAFETY: a slot's closure has the slot's types, which the call was checked against, and `contents` keeps it.
    unsafe {
        let contents = (*body_of::<Slot>(method)).contents.load();
        match contents.as_deref().and_then(|contents| contents.code_for(receiver.as_ref())) {
            Some(code) => {
                let entry = mem::transmute::<*const (), Entry<A, R>>(code.entry);
                entry(receiver, ptr::from_ref(code).cast(), selector, abi_values)
            }
            None => intercept::<A, R>(receiver, method, selector, abi_values),
        }
    }
}

/// # Safety
/// `method` is an intercepting implementation, and the call has been checked against it.
#[inline]
unsafe fn intercept<A: Arguments, R: Return>(
    receiver: NonNull<AnyObject>,
    method: *const (),
    _: MaybeUninit<Sel>,
    abi_values: A::AbiValues,
) -> AbiValue<R> {
    let mut abi_values = ManuallyDrop::new(abi_values);
    // SAFETY: the body is an interceptor, the caller has checked the arguments, and the frame ends here. Only an unsafe
    // sender gets into an unsafe interceptor. Nil is a valid ABI value for any object.
    unsafe {
        let method = &*method.cast::<Implementation>();
        let mut frame = Call::<A, R>::new(A::receive(&raw mut *abi_values));
        if method.refusal().is_some() && method.is_unsafe() {
            frame.allow_unsafe();
        }
        match method.interceptor().unwrap_unchecked().intercept(receiver.as_ref(), &mut frame) {
            Ok(()) => give(frame.into_result()),
            Err(error) if TypeInfo::of::<R>().is_object() => {
                drop(frame);
                fail_with(error);
                mem::zeroed()
            }
            Err(error) => error.raise(),
        }
    }
}
