//! A miss in a message from C. The arguments are still in registers, so each step is asked as C would ask it, with
//! GNUstep's hooks in front.

use std::ffi::c_void;

use objc_core::__abi::Mutex;
use objc_core::prelude::*;
use objc_core::{__abi, Imp, NSMethodSignature};

use super::{Head, arch, class_of, find, imp, send};
use crate::c::{CSel, Object, hook};
use crate::failure::raise;
use crate::types::Types;
use crate::upcalls;

hook!(objc_proxy_lookup: fn(&AnyObject, CSel) -> Object);
hook!(__objc_msg_forward: fn(CSel) -> Option<Imp>);
hook!(__objc_msg_forward2: fn(&AnyObject, CSel) -> Option<Imp>);
hook!(__objc_msg_forward3: fn(&AnyObject, CSel) -> Option<&'static [Option<Imp>; 5]>);
// These let programs that set them link. Sends compare no types.
hook!(_objc_selector_type_mismatch: fn(&Class, CSel, *mut c_void) -> *mut c_void);
hook!(_objc_selector_type_mismatch2: fn(&Class, CSel, *mut c_void) -> Option<Imp>);

/// What `objc_setForwardHandler` was given: for a result in registers, and for one in memory.
static HANDLERS: Mutex<[Option<Imp>; 2]> = Mutex::new([None; 2]);

#[unsafe(no_mangle)]
extern "C" fn objc_setForwardHandler(usual: Option<Imp>, for_result_in_memory: Option<Imp>) {
    *HANDLERS.lock() = [usual, for_result_in_memory];
}

/// The function that one of the hooks names. GNUstep's third gives a `struct objc_slot`, whose fifth word that is.
fn ask_hooks(receiver: &AnyObject, selector: CSel) -> Option<Imp> {
    let found = match __objc_msg_forward2.get() {
        Some(hook) => hook(receiver, selector),
        None => __objc_msg_forward3.get().and_then(|hook| hook(receiver, selector)?[4]),
    };
    found.or_else(|| __objc_msg_forward.get()?(selector))
}

/// An IMP that forwards whatever it is sent. The one for a result in registers can tell if that is wrong.
pub(crate) fn forwarding_stub(returns_in_memory: bool) -> Imp {
    if returns_in_memory { arch::forward_stret } else { arch::forward }
}

/// For a caller that cannot change the receiver, and so gets a stub that can.
#[cold]
pub(super) fn for_lookup(receiver: &AnyObject, selector: CSel) -> Imp {
    let hooked = || objc_proxy_lookup.get().is_none().then(|| ask_hooks(receiver, selector))?;
    selector.get().and_then(|own| upcalls::copy_with_zone(receiver, own)).or_else(hooked).unwrap_or(arch::forward)
}

/// `IN_MEMORY` says that a hidden pointer for the result comes before the receiver.
#[cold]
pub(super) extern "C-unwind" fn resolve<const IN_MEMORY: bool>(head: &mut Head) -> Imp {
    if let Some(handler) = HANDLERS.lock()[usize::from(IN_MEMORY)] {
        return handler;
    }
    let (sent, mut hooked) = (head.selector, None);
    let Some(selector) = sent.get() else { does_not_recognize(head.receiver, sent.or_placeholder()) };
    if let Some(imp) = upcalls::copy_with_zone(head.receiver, selector) {
        return imp;
    }
    let next = |receiver: &AnyObject| {
        let proxy = objc_proxy_lookup.get().and_then(|hook| hook(receiver, sent));
        if let Some(proxy) = proxy.filter(|proxy| proxy.as_ptr() != receiver.as_ptr()) {
            return Ok(Some(proxy));
        }
        hooked = ask_hooks(receiver, sent);
        let step = if hooked.is_some() { None } else { find(class_of(receiver), sel!(forwardingTargetForSelector:)) };
        // SAFETY: that method takes a selector and returns an object.
        Ok(step.and_then(|_| unsafe { send!(receiver, "forwardingTargetForSelector:", sent) }))
    };
    let target = __abi::follow_targets(head.receiver, selector, next).unwrap_or_else(|error| raise(error));
    head.receiver = target.unwrap_or(head.receiver);
    hooked.or_else(|| find(class_of(target?), selector)).unwrap_or_else(|| {
        match types_to_forward(head.receiver, sent) {
            Some(types) => upcalls::forwarder(types),
            None if !IN_MEMORY && find(class_of(head.receiver), sel!(doesNotRecognize:)).is_some() => {
                imp!(report, [_, _])
            }
            None => does_not_recognize(head.receiver, selector),
        }
    })
}

/// GCC's runtime has another name for `doesNotRecognizeSelector:`, and lets that method return.
extern "C-unwind" fn report(receiver: &AnyObject, selector: CSel) -> Object {
    // SAFETY: `doesNotRecognize:` takes a selector and returns an object.
    unsafe { send!(receiver, "doesNotRecognize:", selector) }
}

/// A handler written in Rust expects a send to bring its own types, and a selector from clang does.
fn types_to_forward(receiver: &AnyObject, selector: CSel) -> Option<&'static Types> {
    let class = class_of(receiver);
    let handler = class.instance_method(sel!(forwardInvocation:))?;
    // SAFETY: `methodSignatureForSelector:` takes a selector and returns an object.
    let ask = |_| -> Object { unsafe { send!(receiver, "methodSignatureForSelector:", selector) } };
    let answer = find(class, sel!(methodSignatureForSelector:)).and_then(ask);
    match answer.and_then(AnyObject::downcast_ref::<NSMethodSignature>) {
        Some(answer) => Some(Types::of_signature(answer.signature())),
        None => selector.types().filter(|_| __abi::objc_types(handler.handle()).is_none()).map(Types::of),
    }
}

/// Sends `doesNotRecognizeSelector:`, and fails as it does if it returns.
#[cold]
pub(crate) fn does_not_recognize(receiver: &AnyObject, selector: Sel) -> ! {
    if find(class_of(receiver), sel!(doesNotRecognizeSelector:)).is_some() {
        // SAFETY: `doesNotRecognizeSelector:` takes a selector and returns nothing.
        let () = unsafe { send!(receiver, "doesNotRecognizeSelector:", CSel::from(selector)) };
    }
    raise(__abi::unrecognized(receiver, selector.name()))
}
