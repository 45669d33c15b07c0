//! Entries: the functions through which Rust calls an implementation.

use std::mem::{self, ManuallyDrop, MaybeUninit};
use std::ptr::NonNull;

use super::c_call::enter_objc;
use super::frame::{Call, Frame};
use super::{Arguments, Implementation, MethodBody, TypeInfo};
use crate::error::Error;
use crate::marshal::encode::{claim, give};
use crate::marshal::passing::AbiValue;
use crate::marshal::{ObjectRef, Return, Unfit, fail_with};
use crate::object::{AnyObject, Cached};
use crate::selector::Sel;
use crate::sync::rarely;

/// How Rust calls every implementation. The receiver is borrowed, the result is owned, and the second parameter is a
/// context. A warm send leaves out the selector, which its context holds for the few entries that want it.
pub(super) type Entry<A, R> =
    unsafe fn(NonNull<AnyObject>, *const (), MaybeUninit<Sel>, <A as Arguments>::AbiValues) -> AbiValue<R>;

/// # Safety
/// `entry` is an [`Entry`] with the same wire types, which takes this context and these objects.
#[inline(always)]
pub(super) unsafe fn call_entry<A: Arguments, R: Return>(
    entry: *const (),
    receiver: &AnyObject,
    context: *const (),
    selector: MaybeUninit<Sel>,
    arguments: A,
) -> Result<R, Unfit> {
    // SAFETY: the caller's promise; only lifetimes differ.
    unsafe {
        let entry = mem::transmute::<*const (), Entry<A, R>>(entry);
        let (wires, _keeps) = arguments.lend();
        claim(entry(receiver.into(), context, selector, wires))
    }
}

/// The entry of a function or closure `F`, whose context is its implementation.
#[inline(always)]
pub(super) unsafe fn enter_body<F: MethodBody<This, A, R>, This: ObjectRef, A: Arguments, R: Return>(
    receiver: NonNull<AnyObject>,
    method: *const (),
    _: MaybeUninit<Sel>,
    wires: A::AbiValues,
) -> AbiValue<R> {
    // SAFETY: an `F` has been made, and one with a size is the implementation's `body`. An entry's caller has checked
    // the receiver and arguments.
    unsafe {
        let body: &F = if size_of::<F>() == 0 { NonNull::dangling().as_ref() } else { &*body_of(method) };
        enter(receiver, wires, |this, arguments| body.call(this, arguments))
    }
}

/// # Safety
/// `method` is an implementation.
#[inline(always)]
pub(super) unsafe fn body_of<F>(method: *const ()) -> *const F {
    // SAFETY: the caller's promise.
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
    wires: A::AbiValues,
) -> AbiValue<R> {
    // SAFETY: the caller's promise; each entry gets its own implementation.
    unsafe {
        let cached = &*cached.cast::<Cached>();
        let (method, selector) = (cached.data(), || MaybeUninit::new(Sel::from_identity(cached.subject())));
        let entry = (*method.cast::<Implementation>()).entry;
        if entry == usual as *const () {
            return usual(receiver, method, selector(), wires);
        }
        rarely();
        mem::transmute::<*const (), Entry<A, R>>(entry)(receiver, method, selector(), wires)
    }
}

/// Turns the wire forms back into Rust values for `body`.
///
/// # Safety
/// The receiver and each object argument fit their types, and `body` keeps no borrow.
#[inline(always)]
pub(super) unsafe fn enter<This: ObjectRef, A: Arguments, R: Return>(
    receiver: NonNull<AnyObject>,
    wires: A::AbiValues,
    body: impl FnOnce(This, A) -> R,
) -> AbiValue<R> {
    let mut wires = ManuallyDrop::new(wires);
    // SAFETY: the caller's promise; `receiver` and `wires` stay in this frame until `body` returns.
    let (arguments, this) = unsafe { (A::receive(&raw mut *wires), This::borrow_from(&raw const receiver)) };
    give(body(this, arguments))
}

/// Handles calls of any signature. On success the frame has been called.
pub(crate) trait Interceptor: Sync {
    fn intercept(&self, receiver: &AnyObject, frame: &mut dyn Frame) -> Result<(), Error>;
}

/// The entry and cached entry behind [`Implementation::intercepting`].
pub(super) const fn interceptor_entries<A: Arguments, R: Return>() -> (*const (), *const ()) {
    // SAFETY: only `call_cached` calls this.
    let through_cache: Entry<A, R> =
        |receiver, cached, _, wires| unsafe { enter_through_cache::<A, R>(intercept::<A, R>, receiver, cached, wires) };
    (intercept::<A, R> as *const (), through_cache as *const ())
}

/// The entry and cached entry behind [`Implementation::compiled`].
pub(super) const fn objc_entries<A: Arguments, R: Return>() -> (*const (), *const ()) {
    // SAFETY: only `call_cached` calls this.
    let through_cache: Entry<A, R> = |receiver, cached, _, wires| unsafe {
        enter_through_cache::<A, R>(enter_objc::<A, R>, receiver, cached, wires)
    };
    (enter_objc::<A, R> as *const (), through_cache as *const ())
}

unsafe fn intercept<A: Arguments, R: Return>(
    receiver: NonNull<AnyObject>,
    method: *const (),
    _: MaybeUninit<Sel>,
    wires: A::AbiValues,
) -> AbiValue<R> {
    let mut wires = ManuallyDrop::new(wires);
    // SAFETY: the body is an interceptor, the caller has checked the arguments, and the frame ends here. Only an unsafe
    // sender gets into an unsafe interceptor. Nil is a valid wire for any object.
    unsafe {
        let new = if (*method.cast::<Implementation>()).is_unsafe() { Call::<A, R>::new_unsafe } else { Call::new };
        let mut frame = new(A::receive(&raw mut *wires));
        match (*body_of::<&dyn Interceptor>(method)).intercept(receiver.as_ref(), &mut frame) {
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
