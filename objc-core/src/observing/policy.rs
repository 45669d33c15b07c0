//! What a class says about a key: whether its setters notify, and which other keys it depends on.

use super::accessor::Accessor;
use super::key::capitalized;
use crate::error::Error;
use crate::foundation::NSString;
use crate::method::{MessageName, Return};
use crate::object::{AnyObject, Class};
use crate::sel;
use crate::selector::Sel;

pub(super) fn notifies_automatically(object: &AnyObject, key: &str) -> Result<bool, Error> {
    ask(object.class(), sel!(automaticallyNotifiesObserversForKey:), key, usually_notifies)
}

pub(super) fn paths_affecting(object: &AnyObject, key: &str) -> Result<Vec<String>, Error> {
    ask(object.class(), sel!(keyPathsForValuesAffectingValueForKey:), key, usual_paths_affecting)
}

pub(super) fn usually_notifies(class: &Class, key: &str) -> Result<bool, Error> {
    Ok(ask_by_name(class, "automaticallyNotifiesObserversOf", key)?.unwrap_or(true))
}

pub(super) fn usual_paths_affecting(class: &Class, key: &str) -> Result<Vec<String>, Error> {
    Ok(ask_by_name(class, "keyPathsForValuesAffecting", key)?.unwrap_or_default())
}

/// A class under another root gets the answer that `NSObject` would give.
fn ask<R: Return>(
    class: &Class,
    selector: Sel,
    key: &str,
    usual: fn(&Class, &str) -> Result<R, Error>,
) -> Result<R, Error> {
    if class.responds_to(selector) { class.send(selector, (&*NSString::from_str(key),)) } else { usual(class, key) }
}

/// Asks the class method whose name ends in the key, if there is one.
fn ask_by_name<R: Return>(class: &Class, prefix: &str, key: &str) -> Result<Option<R>, Error> {
    let selector = Sel::register(&[prefix, &capitalized(key)].concat());
    let answer = Accessor::getter_named(class, selector)?.map(|method| method.read(class)?.into_rust());
    answer.transpose().map_err(|error| error.during(MessageName::of(class, selector)))
}
