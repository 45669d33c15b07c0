//! What the built-in classes need from an external Foundation, once they stand for its classes.

use std::sync::{Arc, OnceLock};

pub use super::number::Number;
use super::string::NSHeapString;
use super::{MembersChange, NSError, NSInvocation, NSKeyValueChange, NSNumber, NSObject, NSProxy, NSString};
use crate::error::Error;
use crate::hooks::{Hook, Next, hook_class};
use crate::interop::external::{Builtin, Takes, is_external};
use crate::marshal::Value;
use crate::method::{Frame, Signature};
use crate::object::{AnyObject, Class, ClassType, Id};
use crate::selector::Sel;
use crate::sync::Defer;

/// The Foundation, which `libobjc` speaks to as C would. Each of the first six is asked only if the Foundation has that
/// class.
pub trait ExternalFoundation: Sync {
    /// A string with exactly this text, if the Foundation can make one.
    fn string(&self, text: &str) -> Option<Id<NSString>>;
    /// The UTF-16 units, if the Foundation can give them all at once.
    fn units(&self, string: &NSString) -> Option<Vec<u16>>;
    /// The Foundation's object for a number.
    fn number(&self, number: Number) -> Id<NSNumber>;
    /// What a number holds.
    fn value(&self, number: &NSNumber) -> Number;
    /// Sets the ivars of an error that Rust has just filled.
    fn fill_error(
        &self,
        error: &NSError,
        domain: &str,
        code: isize,
        description: Option<&str>,
        user_info: Option<&AnyObject>,
    );
    /// The domain and code in an error's ivars, if it has been initialised.
    fn error_ivars(&self, error: &NSError) -> Option<(String, isize)>;

    /// The types in the Foundation's own `NSMethodSignature`, if the object is one.
    fn signature(&self, object: &AnyObject) -> Option<&'static Signature>;
    /// Sends `forwardInvocation:` with the Foundation's own kind of invocation, if it has one.
    fn forward(&self, target: &AnyObject, invocation: &NSInvocation) -> Option<Result<(), Error>>;
    /// Tells the Foundation's observers that a key is about to change.
    fn will_change(&self, object: &AnyObject, key: &str);
    /// Tells them that it has changed.
    fn did_change(&self, object: &AnyObject, key: &str);
}

static FOUNDATION: OnceLock<&'static dyn ExternalFoundation> = OnceLock::new();

/// Says which Foundation the built-in classes now stand for.
pub fn connect_foundation(foundation: &'static dyn ExternalFoundation) {
    FOUNDATION.get_or_init(|| foundation);
}

/// The Foundation, if `T` stands for its class.
#[inline]
pub(super) fn owner_of<T: ClassType>() -> Option<&'static dyn ExternalFoundation> {
    FOUNDATION.get().copied().filter(|_| cfg!(feature = "__libobjc") && is_external::<T>())
}

/// This crate's classes that may stand for an external Foundation's, the default root first.
///
/// Rust keeps most of a root's methods, because they give errors where a Foundation throws, and reach only what is
/// safe.
pub fn builtin_classes() -> Vec<Builtin> {
    const QUESTIONS: [&str; 4] = ["isKindOfClass:", "isMemberOfClass:", "respondsToSelector:", "conformsToProtocol:"];
    vec![
        Builtin::of::<NSObject>(Takes::Only(&["initialize", "init", "description", "isEqual:", "hash"]), &[]),
        Builtin::of::<NSProxy>(Takes::Only(&["initialize", "description", "isEqual:", "hash"]), &QUESTIONS),
        Builtin::of::<NSString>(Takes::All, &[]).with_subclass::<NSHeapString>(),
        Builtin::of::<NSNumber>(Takes::All, &[]),
        Builtin::of::<NSError>(Takes::Only(&["localizedDescription", "isEqual:", "hash"]), &[]),
    ]
}

/// Whether a sender in C can call a method with these types.
pub fn is_callable_from_c(signature: &Signature) -> bool {
    signature.is_callable_from_c()
}

/// Whether Rust may have observers of the object, which a change that C announces must reach.
pub fn may_be_observed(object: &AnyObject) -> bool {
    object.has_side_table()
}

/// The change that a Foundation's dictionary tells of. `values` are the old and the new.
pub fn key_value_change(
    values: [Option<Value>; 2],
    is_prior: bool,
    members: Option<MembersChange<Value>>,
) -> Id<NSKeyValueChange> {
    NSKeyValueChange::of_entries(values, is_prior, members)
}

pub(super) fn will_change(object: &AnyObject, key: &str) {
    owner_of::<NSObject>().inspect(|foundation| foundation.will_change(object, key));
}

pub(super) fn did_change(object: &AnyObject, key: &str) {
    owner_of::<NSObject>().inspect(|foundation| foundation.did_change(object, key));
}

/// Tells the Foundation's observers of a change that lasts as long as the result. They expect to hear the end of it
/// even if it panics.
pub(super) fn announce(object: &AnyObject, key: &str) -> impl Sized {
    will_change(object, key);
    Defer(|| did_change(object, key))
}

struct Announcer(Box<str>);

impl Hook for Announcer {
    fn run(&self, receiver: &AnyObject, frame: &mut dyn Frame, next: &Next<'_>) -> Result<(), Error> {
        let _change = (!receiver.is_dying()).then(|| announce(receiver, &self.0));
        next.call(receiver, frame)
    }
}

/// Has a setter tell the Foundation's observers from now on, which the Foundation cannot arrange if C lacks its type.
pub fn announce_setter(class: &'static Class, setter: Sel, key: &str) -> Result<(), Error> {
    hook_class(class, setter, Arc::new(Announcer(key.into()))).map(std::mem::forget)
}
