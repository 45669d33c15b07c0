//! The step of forwarding that needs the Foundation's classes: `forwardInvocation:`.

use super::external::owner_of;
use super::{NSInvocation, NSMethodSignature, NSObject};
use crate::dispatch::forward::{ask, final_target, nested, report_unrecognized};
use crate::error::{Error, ErrorKind};
use crate::method::{Call, Frame, Implementation, MessageName, Signature};
use crate::object::{AnyObject, Id};
use crate::selector::Sel;
use crate::{autoreleasepool, sel};

/// Says whether `target` took the message, and so gave the frame a result.
pub(crate) fn forward_invocation(frame: &mut dyn Frame, target: &AnyObject, selector: Sel) -> Result<bool, Error> {
    NSInvocation::handle(frame, selector, |invocation| match target.lookup(sel!(forwardInvocation:))? {
        Some(method) if method.objc_types().is_some() && method.is_unsafe() => hand_to_objc(method, target, invocation),
        _ => {
            let handled = ask(target, selector, sel!(forwardInvocation:), (invocation,))?;
            handled.unwrap_or_else(|| invocation.decline());
            Ok(())
        }
    })
}

/// An Objective-C `forwardInvocation:` reads and writes bytes, trusting them to have the types that it has announced.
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
        let message = format!("{name}: an Objective-C `forwardInvocation:` would trust the raw data in `{sent}`");
        return Err(Error::new(ErrorKind::UnsafeMethod, message));
    }
    let external = || owner_of::<NSObject>()?.forward(target, invocation);
    if let Some(outcome) = nested(target, selector, || Ok(autoreleasepool(external)))? {
        return outcome;
    }
    // SAFETY: the invocation has the handler's own types, and is checked again if the handler sends it.
    let mut frame = unsafe { Call::<_, ()>::new_unsafe((invocation,)) };
    nested(target, selector, || autoreleasepool(|| frame.call(handler, target, sel!(forwardInvocation:))))
}

fn announced_signature(target: &AnyObject, selector: Sel) -> Result<Option<&'static Signature>, Error> {
    let answer = ask(target, selector, sel!(methodSignatureForSelector:), (selector,))?.flatten();
    Ok(answer.and_then(|types: Id<AnyObject>| match types.downcast_ref::<NSMethodSignature>() {
        Some(types) => Some(types.signature()),
        None => owner_of::<NSObject>()?.signature(&types),
    }))
}

/// The types that a message to `receiver` must have, following forwarding as a send would.
pub(super) fn signature_for(receiver: &AnyObject, selector: Sel) -> Result<&'static Signature, Error> {
    if let Some(method) = receiver.lookup(selector)? {
        return Ok(method.signature());
    }
    let target = final_target(receiver, selector)?;
    let target = target.as_deref().unwrap_or(receiver);
    match target.lookup(selector)? {
        Some(method) => Ok(method.signature()),
        None => announced_signature(target, selector)?.ok_or_else(|| report_unrecognized(target, selector)),
    }
}
