//! A miss, after the resolvers: `forwardingTargetForSelector:`, `forwardInvocation:`, `doesNotRecognizeSelector:`.

use std::cell::Cell;
use std::ops::Deref;

use crate::error::{Error, ErrorKind};
use crate::marshal::Return;
use crate::method::{Arguments, Frame, Implementation, MessageName};
use crate::object::{AnyObject, Id};
use crate::registry::require_unreserved;
use crate::selector::Sel;
use crate::sync::{Defer, local};
use crate::{sel, upcalls};

/// How many forwarding targets one message may pass through.
const MAX_TARGETS: usize = 10_000;
/// How deep the handlers of misses may nest before a real method is reached.
const MAX_NESTED_HANDLERS: u32 = 64;

local! {
    /// One above the limit once a loop has been found, until its outermost handler returns.
    static NESTED_HANDLERS: Cell<u32> = Cell::new(0);
    /// The receiver and selector that `doesNotRecognizeSelector:` is being told of.
    static REPORTING: Cell<Option<(usize, Sel)>> = Cell::new(None);
}

pub(crate) fn forward(frame: &mut dyn Frame, receiver: &AnyObject, selector: Sel) -> Result<(), Error> {
    // What the result borrowed would be another object's, or an invocation's, which may be gone when it is used.
    if frame.signature().has_lasting_borrows() {
        let error = unrecognized(receiver, selector.name());
        return Err(error.during(format_args!("a message that is `{}` cannot be forwarded", frame.signature())));
    }
    let target = final_target(receiver, selector)?;
    let target = target.as_deref().unwrap_or(receiver);
    // If the receiver is its own target, a method that it has is below where a `super` send started.
    if target.address() != receiver.address()
        && let Some(method) = target.lookup(selector)?
    {
        return frame.call(method, target, selector);
    }
    match upcalls::forward_invocation(frame, target, selector) {
        Ok(true) => Ok(()),
        Ok(false) => Err(report_unrecognized(target, selector)),
        Err(error) if error.kind() == ErrorKind::NoValue => Err(error.during(MessageName::of(target, selector))),
        Err(error) => Err(error),
    }
}

/// The end of a Rust message's chain of forwarding targets.
#[inline(always)]
pub(crate) fn final_target(receiver: &AnyObject, selector: Sel) -> Result<Option<Id<AnyObject>>, Error> {
    require_unreserved(selector).map_err(|error| error.during(MessageName::of(receiver, selector)))?;
    follow_targets(
        receiver,
        selector,
        #[inline(always)]
        |current| Ok(ask(current, selector, sel!(forwardingTargetForSelector:), (selector,))?.flatten()),
    )
}

/// Follows forwarding targets to the first that has the method or names no other; `None` if there are none. Each
/// language asks for the `next` in its own way.
///
/// # Errors
/// If `next` fails, or the targets lead in a loop.
#[inline(always)]
pub fn follow_targets<T: Deref<Target = AnyObject>>(
    receiver: &AnyObject,
    selector: Sel,
    mut next: impl FnMut(&AnyObject) -> Result<Option<T>, Error>,
) -> Result<Option<T>, Error> {
    let mut target: Option<T> = None;
    for _ in 0..MAX_TARGETS {
        let current = target.as_deref().unwrap_or(receiver);
        match next(current)?.filter(|next| next.address() != current.address()) {
            Some(next) if next.address() == receiver.address() => break,
            Some(next) if next.lookup(selector)?.is_none() => target = Some(next),
            last => return Ok(last.or(target)),
        }
    }
    Err(forwarding_loop(receiver, selector))
}

#[cold]
fn forwarding_loop(receiver: &AnyObject, selector: Sel) -> Error {
    Error::new(ErrorKind::Cycle, "the message is forwarded in a loop").during(MessageName::of(receiver, selector))
}

/// Sends one of the steps for the message `missed`, unless the object's root class lacks it.
#[inline(always)]
pub(crate) fn ask<A: Arguments, R: Return>(
    object: &AnyObject,
    missed: Sel,
    step: Sel,
    arguments: A,
) -> Result<Option<R>, Error> {
    let Some(method) = object.lookup(step)? else { return Ok(None) };
    nested(
        object,
        missed,
        #[inline(always)]
        || method.call(object, step, arguments),
    )
    .map(Some)
}

#[inline(always)]
pub(crate) fn nested<R>(
    object: &AnyObject,
    missed: Sel,
    handler: impl FnOnce() -> Result<R, Error>,
) -> Result<R, Error> {
    let depth = NESTED_HANDLERS.get();
    if depth >= MAX_NESTED_HANDLERS {
        NESTED_HANDLERS.set(MAX_NESTED_HANDLERS + 1);
        return Err(forwarding_loop(object, missed));
    }
    at_depth(depth + 1, handler)
}

#[inline(always)]
fn at_depth<R>(depth: u32, body: impl FnOnce() -> R) -> R {
    let outer = NESTED_HANDLERS.with(|nested| nested.replace(depth));
    // Handlers that each go on to a second target would otherwise walk a loop's every branch: 2^64 of them.
    let _restore = Defer(|| {
        NESTED_HANDLERS.with(|nested| {
            if outer == 0 || nested.get() <= MAX_NESTED_HANDLERS {
                nested.set(outer);
            }
        });
    });
    body()
}

/// Sends an invocation's frame.
pub(crate) fn resend(frame: &mut dyn Frame, target: &AnyObject, selector: Sel) -> Result<(), Error> {
    match target.lookup(selector)? {
        Some(method) => call_found(frame, method, target, selector),
        None => forward(frame, target, selector),
    }
}

/// Reaching a real method ends the count of handlers, so that ordinary recursion through a proxy is no loop.
#[inline(always)]
pub(crate) fn call_found(
    frame: &mut dyn Frame,
    method: &Implementation,
    target: &AnyObject,
    selector: Sel,
) -> Result<(), Error> {
    if NESTED_HANDLERS.get() == 0 {
        frame.call(method, target, selector)
    } else {
        at_depth(0, || frame.call(method, target, selector))
    }
}

pub(crate) fn report_unrecognized(receiver: &AnyObject, selector: Sel) -> Error {
    let outer = REPORTING.replace(Some((receiver.address(), selector)));
    let _restore = Defer(|| REPORTING.set(outer));
    ask::<_, ()>(receiver, selector, sel!(doesNotRecognizeSelector:), (selector,))
        .err()
        .unwrap_or_else(|| unrecognized(receiver, selector.name()))
}

/// A root class's `doesNotRecognizeSelector:`. During a miss the sender is about to get the error as a value.
pub(crate) fn reject(receiver: &AnyObject, selector: Sel) {
    if REPORTING.get() != Some((receiver.address(), selector)) {
        unrecognized(receiver, selector.name()).raise();
    }
}

/// The error for a message that nothing answers.
pub fn unrecognized(receiver: &AnyObject, selector: &str) -> Error {
    let class = receiver.isa();
    let (sign, kind) = if class.is_metaclass() { ('+', "class") } else { ('-', "instance") };
    let message =
        format!("{sign}[{} {selector}]: unrecognized selector sent to {kind} {receiver:p}", class.without_generated());
    class.no_such_method(selector, ErrorKind::UnrecognizedSelector, message)
}
