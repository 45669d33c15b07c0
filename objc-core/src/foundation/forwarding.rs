//! A miss, after the resolvers: `forwardingTargetForSelector:`, `forwardInvocation:`, `doesNotRecognizeSelector:`.

use std::cell::Cell;

use super::{NSInvocation, NSMethodSignature};
use crate::error::{Error, ErrorKind};
use crate::marshal::Return;
use crate::method::{Arguments, Call, Frame, Implementation, MessageName, Signature};
use crate::object::{AnyObject, Id};
use crate::registry::require_unreserved;
use crate::selector::Sel;
use crate::sync::Defer;
use crate::{autoreleasepool, sel};

/// How many forwarding targets one message may pass through.
pub const MAX_TARGETS: usize = 10_000;
/// How deep the handlers of misses may nest before a real method is reached.
const MAX_NESTED_HANDLERS: u32 = 64;

thread_local! {
    /// One above the limit once a loop has been found, until its outermost handler returns.
    static NESTED_HANDLERS: Cell<u32> = const { Cell::new(0) };
    /// The receiver and selector that `doesNotRecognizeSelector:` is being told of.
    static REPORTING: Cell<Option<(usize, Sel)>> = const { Cell::new(None) };
}

pub(crate) fn forward(frame: &mut dyn Frame, receiver: &AnyObject, selector: Sel) -> Result<(), Error> {
    let target = final_target(receiver, selector)?;
    let target = target.as_deref().unwrap_or(receiver);
    // If the receiver is its own target, a method that it has is below where a `super` send started.
    if target.address() != receiver.address()
        && let Some(method) = target.isa().lookup(selector)?
    {
        return frame.call(method, target, selector);
    }
    let handler = |invocation: &NSInvocation| {
        match target.isa().lookup(sel!(forwardInvocation:))? {
            Some(method) if method.objc_types().is_some() && method.is_unsafe() => {
                hand_to_objc(method, target, invocation)?;
            }
            _ => {
                ask(target, selector, sel!(forwardInvocation:), (invocation,))?.unwrap_or_else(|| invocation.decline())
            }
        }
        Ok(())
    };
    match NSInvocation::handle(frame, selector, handler) {
        Ok(true) => Ok(()),
        Ok(false) => Err(report_unrecognized(target, selector)),
        Err(error) if error.kind() == ErrorKind::NoValue => Err(error.during(MessageName::of(target, selector))),
        Err(error) => Err(error),
    }
}

/// A compiled `forwardInvocation:` reads and writes bytes, trusting them to have the types that it has announced.
fn hand_to_objc(handler: &Implementation, target: &AnyObject, invocation: &NSInvocation) -> Result<(), Error> {
    let (selector, sent) = (invocation.selector(), invocation.signature());
    let Some(announced) = announced_signature(target, selector)? else {
        invocation.decline();
        return Ok(());
    };
    let (name, types) = (MessageName::of(target, selector), announced.type_encoding());
    if !(sent.can_call(announced) || sent.agrees_in_c_with(&types)) {
        let message = format!("{name}: the receiver forwards it as `{types}`, but it was sent as `{sent}`");
        return Err(Error::new(ErrorKind::TypeMismatch, message));
    }
    if sent.takes_raw_pointer() {
        let message = format!("{name}: a compiled `forwardInvocation:` would trust the raw data in `{sent}`");
        return Err(Error::new(ErrorKind::UnsafeMethod, message));
    }
    // SAFETY: the invocation has the handler's own types, and is checked again if the handler sends it.
    let mut frame = unsafe { Call::<_, ()>::new_unsafe((invocation,)) };
    nested(target, selector, || autoreleasepool(|| frame.call(handler, target, sel!(forwardInvocation:))))
}

fn announced_signature(target: &AnyObject, selector: Sel) -> Result<Option<&'static Signature>, Error> {
    let answer = ask(target, selector, sel!(methodSignatureForSelector:), (selector,))?.flatten();
    Ok(answer.map(|types: Id<NSMethodSignature>| types.signature()))
}

/// Follows forwarding targets to the first that has the method or names no other; `None` if there are none.
fn final_target(receiver: &AnyObject, selector: Sel) -> Result<Option<Id<AnyObject>>, Error> {
    require_unreserved(selector).map_err(|error| error.during(MessageName::of(receiver, selector)))?;
    let mut target: Option<Id<AnyObject>> = None;
    for _ in 0..MAX_TARGETS {
        let current = target.as_deref().unwrap_or(receiver);
        let next: Option<Id<AnyObject>> =
            ask(current, selector, sel!(forwardingTargetForSelector:), (selector,))?.flatten();
        match next.filter(|next| next.address() != current.address()) {
            Some(next) if next.address() == receiver.address() => break,
            Some(next) if next.isa().lookup(selector)?.is_none() => target = Some(next),
            last => return Ok(last.or(target)),
        }
    }
    Err(forwarding_loop(receiver, selector))
}

fn forwarding_loop(receiver: &AnyObject, selector: Sel) -> Error {
    Error::new(ErrorKind::Cycle, "the message is forwarded in a loop").during(MessageName::of(receiver, selector))
}

/// Sends one of the steps for the message `missed`, unless the object's root class lacks it.
fn ask<A: Arguments, R: Return>(object: &AnyObject, missed: Sel, step: Sel, arguments: A) -> Result<Option<R>, Error> {
    let Some(method) = object.isa().lookup(step)? else { return Ok(None) };
    nested(object, missed, || method.call(object, step, arguments)).map(Some)
}

fn nested<R>(object: &AnyObject, missed: Sel, handler: impl FnOnce() -> Result<R, Error>) -> Result<R, Error> {
    let depth = NESTED_HANDLERS.get();
    if depth >= MAX_NESTED_HANDLERS {
        NESTED_HANDLERS.set(MAX_NESTED_HANDLERS + 1);
        return Err(forwarding_loop(object, missed));
    }
    at_depth(depth + 1, handler)
}

fn at_depth<R>(depth: u32, body: impl FnOnce() -> R) -> R {
    let outer = NESTED_HANDLERS.replace(depth);
    // Handlers that each go on to a second target would otherwise walk a loop's every branch: 2^64 of them.
    let _restore = Defer(|| {
        if outer == 0 || NESTED_HANDLERS.get() <= MAX_NESTED_HANDLERS {
            NESTED_HANDLERS.set(outer);
        }
    });
    body()
}

/// Sends an invocation's frame. Reaching a real method ends the count of handlers, so that ordinary recursion through
/// a proxy is no loop.
pub(super) fn resend(frame: &mut dyn Frame, target: &AnyObject, selector: Sel) -> Result<(), Error> {
    match target.isa().lookup(selector)? {
        Some(method) => at_depth(0, || frame.call(method, target, selector)),
        None => forward(frame, target, selector),
    }
}

/// The types that a message to `receiver` must have, following forwarding as a send would.
pub(super) fn signature_for(receiver: &AnyObject, selector: Sel) -> Result<&'static Signature, Error> {
    if let Some(method) = receiver.isa().lookup(selector)? {
        return Ok(method.signature());
    }
    let target = final_target(receiver, selector)?;
    let target = target.as_deref().unwrap_or(receiver);
    match target.isa().lookup(selector)? {
        Some(method) => Ok(method.signature()),
        None => announced_signature(target, selector)?.ok_or_else(|| report_unrecognized(target, selector)),
    }
}

fn report_unrecognized(receiver: &AnyObject, selector: Sel) -> Error {
    let outer = REPORTING.replace(Some((receiver.address(), selector)));
    let _restore = Defer(|| REPORTING.set(outer));
    ask::<_, ()>(receiver, selector, sel!(doesNotRecognizeSelector:), (selector,))
        .err()
        .unwrap_or_else(|| unrecognized(receiver, selector))
}

/// A root class's `doesNotRecognizeSelector:`. During a miss the sender is about to get the error as a value.
pub(super) fn reject(receiver: &AnyObject, selector: Sel) {
    if REPORTING.get() != Some((receiver.address(), selector)) {
        unrecognized(receiver, selector).raise();
    }
}

pub(crate) fn unrecognized(receiver: &AnyObject, selector: Sel) -> Error {
    let (name, kind) =
        (MessageName::of(receiver, selector), if receiver.isa().is_metaclass() { "class" } else { "instance" });
    let message = format!("{name}: unrecognized selector sent to {kind} {receiver:p}");
    receiver.isa().no_such_method(selector, ErrorKind::UnrecognizedSelector, message)
}
