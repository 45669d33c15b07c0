//! A miss in a message from C: GNUstep's hooks, then the steps that `objc-core` takes for one from Rust. They are
//! taken again here because the arguments are still in registers, and of types that only an encoding describes.

use std::ffi::c_void;

use objc_core::prelude::*;
use objc_core::{__abi, Imp, NSMethodSignature};

use super::{Head, arch, class_of, find, send};
use crate::above;
use crate::c::{CSel, Object, hook};
use crate::failure::{abort, raise};
use crate::types::Types;

hook!(objc_proxy_lookup: fn(&AnyObject, CSel) -> Object);
hook!(__objc_msg_forward2: fn(&AnyObject, CSel) -> Option<Imp>);
// These let programs that set them link. Sends compare no types, and have no slots.
hook!(__objc_msg_forward3: fn(&AnyObject, CSel) -> *mut c_void);
hook!(_objc_selector_type_mismatch: fn(&Class, CSel, *mut c_void) -> *mut c_void);
hook!(_objc_selector_type_mismatch2: fn(&Class, CSel, *mut c_void) -> Option<Imp>);

/// An IMP that forwards whatever it is sent.
pub(crate) fn forwarding_stub(returns_in_memory: bool) -> Imp {
    if returns_in_memory { arch::forward_stret } else { arch::forward }
}

/// For a caller that cannot change the receiver, and so gets a stub that can.
#[cold]
pub(super) fn for_lookup(receiver: &AnyObject, selector: CSel) -> Imp {
    let hooked = __objc_msg_forward2.get().filter(|_| objc_proxy_lookup.get().is_none());
    let returns_in_memory = || selector.types().is_some_and(|types| Types::of(types).returns_in_memory());
    hooked.and_then(|hook| hook(receiver, selector)).unwrap_or_else(|| forwarding_stub(returns_in_memory()))
}

#[cold]
pub(super) extern "C-unwind" fn resolve(head: &mut Head) -> Imp {
    let Some(selector) = head.selector.get() else { does_not_recognize(head.receiver, CSel::NULL.or_placeholder()) };
    for _ in 0..__abi::MAX_FORWARDING_TARGETS {
        let receiver = head.receiver;
        let is_another = |target: &&AnyObject| target.as_ptr() != receiver.as_ptr();
        let mut target = objc_proxy_lookup.get().and_then(|hook| hook(receiver, head.selector)).filter(is_another);
        if target.is_none() {
            if let Some(imp) = __objc_msg_forward2.get().and_then(|hook| hook(receiver, head.selector)) {
                return imp;
            }
            let step = find(class_of(receiver), sel!(forwardingTargetForSelector:));
            // SAFETY: the types of that method.
            target = step.and_then(|_| unsafe { send!(receiver, "forwardingTargetForSelector:", head.selector) });
        }
        let Some(target) = target.filter(is_another) else {
            let types = types_to_forward(receiver, head.selector);
            return above::forwarder(types.unwrap_or_else(|| does_not_recognize(receiver, selector)));
        };
        head.receiver = target;
        if let Some(imp) = find(class_of(target), selector) {
            return imp;
        }
    }
    abort(format_args!("`{selector}` is forwarded in a loop, through {}", head.receiver.class()))
}

/// A handler written in Rust expects a send to bring its own types, and a selector from clang does.
fn types_to_forward(receiver: &AnyObject, selector: CSel) -> Option<&'static Types> {
    let class = class_of(receiver);
    let handler = class.instance_method(sel!(forwardInvocation:))?;
    // SAFETY: the types of that method.
    let ask = |_| -> Object { unsafe { send!(receiver, "methodSignatureForSelector:", selector) } };
    let answer = find(class, sel!(methodSignatureForSelector:)).and_then(ask);
    match answer.and_then(AnyObject::downcast_ref::<NSMethodSignature>) {
        Some(answer) => Some(Types::of_signature(answer.signature())),
        None => selector.types().filter(|_| __abi::objc_types(handler.implementation()).is_none()).map(Types::of),
    }
}

/// Sends `doesNotRecognizeSelector:`, and fails as it does if it returns.
#[cold]
pub(crate) fn does_not_recognize(receiver: &AnyObject, selector: Sel) -> ! {
    if find(class_of(receiver), sel!(doesNotRecognizeSelector:)).is_some() {
        // SAFETY: the types of that method.
        let () = unsafe { send!(receiver, "doesNotRecognizeSelector:", CSel::from(selector)) };
    }
    raise(__abi::unrecognized(receiver, selector))
}
