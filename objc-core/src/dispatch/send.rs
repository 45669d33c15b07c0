//! One send: an inline probe of the class's cache, and out of line everything else.

use std::panic::Location;

use super::forward::forward;
use super::resolve::resolve;
use crate::error::{Error, OrRaise};
use crate::marshal::{Return, TypeInfo, Unfit};
use crate::method::{Arguments, Call, CallSiteKey, Frame, Implementation, SelectorHash};
use crate::object::{AnyObject, Class};
use crate::registry::{self, Query, ensure_initialized, register_pending_classes};
use crate::selector::{Sel, Site};
use crate::sync::rarely;

/// What a failed send does: return the [`Error`], or panic with it.
pub trait Failure {
    #[track_caller]
    fn of(error: Error) -> Self;
}

impl Failure for Error {
    #[cold]
    fn of(error: Error) -> Self {
        error.sent_from(Location::caller())
    }
}

/// It has no values, so that the warm path of a panicking send tests no `Result`.
pub enum Panic {}

impl Failure for Panic {
    #[cold]
    fn of(error: Error) -> Self {
        Error::of(error).raise()
    }
}

impl<T> OrRaise<T> for Result<T, Panic> {
    #[inline(always)]
    fn or_raise(self) -> T {
        let Ok(value) = self;
        value
    }
}

/// Sends the site's selector to `receiver`, starting the lookup at `class`.
///
/// # Safety
/// `class` is, or has been, the receiver's isa or one of its ancestors.
#[inline(always)]
#[track_caller]
pub(super) unsafe fn send<const HASH: u128, A: Arguments, R: Return, E: Failure>(
    site: &Site,
    selector_hash: SelectorHash<HASH>,
    receiver: &AnyObject,
    class: &'static Class,
    arguments: A,
) -> Result<R, E> {
    let key = CallSiteKey::of::<HASH, A, R, E>(selector_hash);
    // SAFETY: whatever the slot holds was checked against this key and this class; and the receiver is an instance of
    // that.
    unsafe {
        match class.cached_unchecked(key) {
            Some(cached) => {
                checked_result(Implementation::call_cached(cached, receiver, arguments), site, key, receiver)
            }
            // An erased argument nearly always has to be checked, so that is no reason to leave the warm path.
            None if const { has_erased_object(A::TYPES) } => send_checking(receiver, class, key, arguments, site),
            None => send_slowly(receiver, class, key, arguments, site),
        }
    }
}

const fn has_erased_object(parameters: &[&TypeInfo]) -> bool {
    let [first, rest @ ..] = parameters else { return false };
    matches!(&first.object, Some(slot) if slot.class.is_any()) || has_erased_object(rest)
}

#[inline(always)]
#[track_caller]
fn checked_result<R, E: Failure>(
    result: Result<R, Unfit>,
    site: &Site,
    key: &CallSiteKey,
    receiver: &AnyObject,
) -> Result<R, E> {
    match result {
        Ok(result) => Ok(result),
        Err(unfit) => Err(E::of(unfit.into_error(key.signature, receiver, site.selector()))),
    }
}

/// `key` is passed in because a constant's address, which is the cache key, may differ in this function. The
/// receiver and arguments stand where an entry has them, so that the warm path need not move them.
///
/// # Safety
/// As for [`send`].
#[cold]
#[inline(never)]
#[track_caller]
unsafe fn send_slowly<A: Arguments, R: Return, E: Failure>(
    receiver: &AnyObject,
    class: &'static Class,
    key: &'static CallSiteKey,
    arguments: A,
    site: &Site,
) -> Result<R, E> {
    // SAFETY: `class` is, or has been, the receiver's isa or one of its ancestors.
    unsafe { send_checking(receiver, class, key, arguments, site) }
}

/// Sends by way of an entry whose object arguments must be checked each time, or else of a frame.
///
/// # Safety
/// As for [`send`].
#[inline(always)]
#[track_caller]
unsafe fn send_checking<A: Arguments, R: Return, E: Failure>(
    receiver: &AnyObject,
    class: &'static Class,
    key: &'static CallSiteKey,
    arguments: A,
    site: &Site,
) -> Result<R, E> {
    if let Some((selector, method)) = class.cached_checked(key)
        && !method.can_fail
        && arguments.unfit_object(method.signature().parameters()).is_none()
    {
        // SAFETY: the entry was checked against this key and this class, and the objects just now.
        let result = unsafe { method.call_unchecked(receiver, selector, arguments) };
        return checked_result(result, site, key, receiver);
    }
    send_frame(receiver, class, key, arguments, site)
}

#[cold]
#[inline(never)]
#[track_caller]
fn send_frame<A: Arguments, R: Return, E: Failure>(
    receiver: &AnyObject,
    class: &'static Class,
    key: &'static CallSiteKey,
    arguments: A,
    site: &Site,
) -> Result<R, E> {
    let mut frame = Call::new(arguments);
    match fill_and_deliver(&mut frame, key, receiver, class, site.selector()) {
        Ok(()) => Ok(frame.into_result()),
        Err(error) => Err(E::of(error)),
    }
}

fn fill_and_deliver(
    frame: &mut dyn Frame,
    key: &'static CallSiteKey,
    receiver: &AnyObject,
    class: &'static Class,
    selector: Sel,
) -> Result<(), Error> {
    class.require_own().and_then(|()| register_pending_classes())?;
    if class.cached(selector, Query::Method) == Some(None) {
        return forward(frame, receiver, selector);
    }
    ensure_initialized(class)?;
    if let Some((_, method)) = class.cached_checked(key) {
        return frame.call(method, receiver, selector);
    }
    let method = registry::lock().find_for(class, selector, key);
    match method.filter(|_| !class.is_retired()) {
        Some(method) => frame.call(method, receiver, selector),
        None => deliver(frame, receiver, class, selector),
    }
}

/// Takes a frame the whole way: lookup from `class`, the resolvers, then forwarding.
#[inline]
pub(crate) fn deliver(
    frame: &mut dyn Frame,
    receiver: &AnyObject,
    class: &'static Class,
    selector: Sel,
) -> Result<(), Error> {
    match class.cached(selector, Query::Method) {
        Some(Some(method)) => frame.call(method, receiver, selector),
        _ => deliver_slowly(frame, receiver, class, selector),
    }
}

#[inline(never)]
fn deliver_slowly(
    frame: &mut dyn Frame,
    receiver: &AnyObject,
    class: &'static Class,
    selector: Sel,
) -> Result<(), Error> {
    match class.lookup_slowly(selector)? {
        // Another thread has changed the receiver's class, and the old one has lost its methods.
        _ if class.is_retired() && !receiver.is_kind_of(class) => deliver(frame, receiver, receiver.isa(), selector),
        Some(method) => frame.call(method, receiver, selector),
        None => forward(frame, receiver, selector),
    }
}

/// For a send that found a method of `owner` just before it was replaced, or its class retired.
#[cold]
pub(crate) fn deliver_again(
    frame: &mut dyn Frame,
    receiver: &AnyObject,
    owner: Option<&'static Class>,
    selector: Sel,
) -> Result<(), Error> {
    // Hooks may have run on the way to a body. A class with hooks running is never retired.
    match owner.and_then(|owner| owner.own_body(selector)) {
        Some(body) => frame.call(body, receiver, selector),
        None => deliver(frame, receiver, receiver.isa(), selector),
    }
}

impl Class {
    /// What a message to an instance runs, once the class is initialised and its resolver has had its chance.
    #[inline(always)]
    pub(crate) fn lookup(&'static self, selector: Sel) -> Result<Option<&'static Implementation>, Error> {
        match self.cached(selector, Query::Method) {
            Some(Some(method)) => Ok(Some(method)),
            _ => {
                rarely();
                self.lookup_slowly(selector)
            }
        }
    }

    #[inline(never)]
    fn lookup_slowly(&'static self, selector: Sel) -> Result<Option<&'static Implementation>, Error> {
        self.require_own().and_then(|()| register_pending_classes())?;
        if let Some(found) = self.cached(selector, Query::Method) {
            return Ok(found);
        }
        ensure_initialized(self)?;
        let is_missing = registry::lock().needs_resolving(self, selector);
        if is_missing && !resolve(self, selector)? {
            return Ok(None);
        }
        Ok(registry::lock().find_and_cache(self, selector))
    }
}

impl AnyObject {
    /// What a message to this object runs.
    #[inline(always)]
    pub(crate) fn lookup(&self, selector: Sel) -> Result<Option<&'static Implementation>, Error> {
        match self.isa().cached(selector, Query::Method) {
            Some(Some(method)) => Ok(Some(method)),
            _ => {
                rarely();
                self.ask_isa(|isa| isa.lookup_slowly(selector))
            }
        }
    }

    /// Sends a message whose selector is only known at run time. It is checked and forwarded like any other.
    ///
    /// ```
    /// # use objc_core::prelude::*;
    /// let length: usize = NSString::from_str("four").send(Sel::register("length"), ())?;
    /// assert_eq!(length, 4);
    /// # Ok::<(), SendError>(())
    /// ```
    ///
    /// # Errors
    /// As for [`try_msg_send!`](crate::try_msg_send).
    #[inline(always)]
    #[track_caller]
    pub fn send<A: Arguments, R: Return>(&self, selector: Sel, arguments: A) -> Result<R, Error> {
        let caller = Location::caller();
        let sent = match self.isa().cached(selector, Query::Method) {
            // SAFETY: it is a method of the receiver's class.
            Some(Some(method)) => unsafe { method.call_admitted(self, selector, arguments) },
            _ => Err(arguments),
        };
        sent.unwrap_or_else(|arguments| self.send_as_frame(selector, arguments))
            .map_err(|error| error.sent_from(caller))
    }

    #[inline(never)]
    fn send_as_frame<A: Arguments, R: Return>(&self, selector: Sel, arguments: A) -> Result<R, Error> {
        let mut frame = Call::new(arguments);
        deliver(&mut frame, self, self.isa(), selector).map(|()| frame.into_result())
    }
}
