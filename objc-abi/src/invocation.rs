//! A call from C as an `NSInvocation`, and an invocation as a call to C.

use std::slice;

use objc_core::__abi::Mutex;
use objc_core::__abi::{self, Family};
use objc_core::prelude::*;
use objc_core::{Imp, TypeInfo};

use crate::arc::{Strong, autorelease, off_the_stack, release, retain};
use crate::c::{CSel, Object};
use crate::failure::{OrRaise, abort};
use crate::machine::{CallLayout, capturing_imp};
use crate::send::{does_not_recognize, send};
use crate::types::Types;

/// An invocation's target, which only C has a use for.
#[derive(Default)]
pub(crate) struct Target(Mutex<(usize, Option<Option<Strong>>)>);

impl Target {
    pub(crate) fn of(invocation: &NSInvocation) -> &Self {
        __abi::attachment(invocation)
    }

    /// Sets the target, which is retained from the first time that `retains` is true.
    pub(crate) fn set(&self, target: Object, retains: bool) {
        let retains = retains || self.retains();
        let address = target.map_or(0, |target| target.as_ptr().expose_provenance());
        let new = (address, retains.then(|| target.map(Strong::retaining)));
        let old = std::mem::replace(&mut *self.0.lock(), new);
        drop(old);
    }

    pub(crate) fn retains(&self) -> bool {
        self.0.lock().1.is_some()
    }

    #[cfg(feature = "foundation")]
    pub(crate) fn get(&self) -> Object {
        // SAFETY: a target that is not retained is kept alive by whoever set it.
        unsafe { std::ptr::with_exposed_provenance::<AnyObject>(self.0.lock().0).as_ref() }
    }
}

/// The IMP that turns a call of these types into `forwardInvocation:`.
pub(crate) fn forwarder(types: &'static Types) -> Imp {
    *types.forwarder.get_or_init(|| {
        let layout = types.layout().unwrap_or_else(|cause| abort(cause));
        // SAFETY: the IMP hands over the bytes of a call of this layout.
        capturing_imp(
            layout,
            Box::leak(Box::new(move |arguments: &[*const u8], result| unsafe {
                let receiver = *arguments[0].cast::<&AnyObject>();
                with_invocation(types, layout, arguments, result, |invocation| {
                    credit(invocation, receiver);
                    send!(receiver, "forwardInvocation:", invocation.as_ptr())
                });
            })),
        )
    })
}

/// Marks the invocation as C's message to `receiver`.
///
/// # Safety
/// C chose its selector and arguments.
pub(crate) unsafe fn credit(invocation: &NSInvocation, receiver: &AnyObject) {
    // SAFETY: C chose the message, and keeps its receiver alive.
    unsafe {
        __abi::credit_to_c(invocation);
        Target::of(invocation).set(receiver.as_ptr().as_ref(), false);
    }
}

/// Lends `handle` a call from C as an invocation, and gives the call its result.
///
/// # Safety
/// `arguments` and `result` are those of a message with these types.
pub(crate) unsafe fn with_invocation(
    types: &Types,
    layout: &CallLayout,
    arguments: &[*const u8],
    result: *mut u8,
    handle: impl FnOnce(&NSInvocation),
) {
    let signature = types.data_signature;
    // SAFETY: the arguments and the room for the result have these types. A stack block is replaced by its copy, which
    // the invocation can keep.
    unsafe {
        let (receiver, selector) = (*arguments[0].cast::<&AnyObject>(), *arguments[1].cast::<CSel>());
        let selector = selector.or_placeholder();
        let values = arguments.iter().enumerate().skip(2).zip(signature.parameters());
        let bytes: Vec<_> = values
            .map(|((index, value), of)| keepable(of, slice::from_raw_parts(*value, layout.argument_size(index))))
            .collect();
        let bytes: Vec<_> = bytes.iter().map(Vec::as_slice).collect();
        let invocation = __abi::invocation_from_c(selector, signature, &bytes).or_raise();
        handle(&invocation);

        if !__abi::read_result(&invocation, slice::from_raw_parts_mut(result, layout.result_size())).or_raise() {
            does_not_recognize(receiver, selector);
        }
        if signature.result().is_object() {
            let object = retain(*result.cast::<Object>());
            match __abi::family(selector) {
                Family::None => _ = autorelease(object),
                Family::Init => release(Some(receiver)),
                Family::Owning => {}
            }
        }
    }
}

/// The bytes of a value, with a copy in place of a block that is on the stack.
///
/// # Safety
/// `bytes` hold a value of the C type for `of`.
pub(crate) unsafe fn keepable(of: &TypeInfo, bytes: &[u8]) -> Vec<u8> {
    if !of.is_object() {
        return bytes.into();
    }
    // SAFETY: the bytes of an object type are nil or an object.
    let object = off_the_stack(unsafe { bytes.as_ptr().cast::<Object>().read_unaligned() });
    object.map_or(0, |object| object.as_ptr().expose_provenance()).to_ne_bytes().into()
}

/// Sends the invocation as C would or, if safe code has had a hand in it, as Rust would. Keeps the result.
///
/// # Safety
/// If C is the invocation's author, the target's method has its types.
#[cfg(feature = "foundation")]
pub(crate) unsafe fn invoke(invocation: &NSInvocation, target: Object) {
    match (__abi::author(invocation), target) {
        (__abi::Author::Rust, Some(target)) => return invocation.invoke(target).or_raise(),
        // The invocation keeps an error for its sender.
        (__abi::Author::RustSender, Some(target)) => return drop(invocation.invoke(target)),
        _ => {}
    }
    let (signature, selector) = (invocation.signature(), invocation.selector());
    let types = Types::of_signature(signature);
    let layout = types.layout().unwrap_or_else(|cause| crate::upcalls::throw_invalid_argument(&cause));
    let mut values: Vec<_> = (2..types.argument_count()).map(|index| vec![0; layout.argument_size(index)]).collect();
    for (index, out) in values.iter_mut().enumerate() {
        // SAFETY: the bytes are only passed on, as that argument.
        unsafe { __abi::read_argument(invocation, index, out) }.or_raise();
    }
    let family = if signature.result().is_object() { __abi::family(selector) } else { Family::None };
    if family == Family::Init {
        retain(target);
    }

    let (receiver, typed) = (target, crate::reflection::typed_selector(selector, types));
    let head = [(&raw const receiver).cast::<u8>(), (&raw const typed).cast()];
    let arguments: Vec<_> = head.into_iter().chain(values.iter().map(|value| value.as_ptr())).collect();
    let mut result = vec![0; layout.result_size()];
    // SAFETY: C chose the invocation's types for the target's method. The invocation retains an object result, so any
    // that we own is spare.
    unsafe {
        layout.call(crate::send::objc_msg_lookup(target, typed), &arguments, result.as_mut_ptr());
        __abi::write_result(invocation, &result).or_raise();
        if family != Family::None {
            release(result.as_ptr().cast::<Object>().read_unaligned());
        }
    }
}
