//! Telling a misspelt key from the classes alone, where there is no object to ask or nothing to read.

use super::accessor::Accessor;
use super::caller::Caller;
use crate::error::{Error, ErrorKind};
use crate::foundation::names::overrides;
use crate::marshal::TypeInfo;
use crate::object::{AnyObject, Class, Flags};
use crate::selector::Sel;
use crate::{registry, sel};

/// The class that would have the last key of `rest`, had `key` of `object` not been nil. It goes on for as long as each
/// link's type names a class that has the next key.
pub(crate) fn class_behind_nil(
    caller: Caller,
    object: &AnyObject,
    key: &str,
    rest: &str,
) -> Result<Option<&'static Class>, Error> {
    // Objective-C also reaches ivars, and overrides of `valueForKey:`.
    let first = if caller.is_rust() { Accessor::getter(caller, object, key)? } else { None };
    let mut class = first.and_then(|getter| class_of(getter.value_type()));
    for key in rest.rsplit_once('.').into_iter().flat_map(|(links, _)| links.split('.')) {
        let Some(link) = class else { break };
        class = require_getter(link, key)?.and_then(class_of);
    }
    Ok(class)
}

/// A link to a root class is for objects of any kind.
fn class_of(link: &TypeInfo) -> Option<&'static Class> {
    registry::realize(link.object?.class.class()?).ok().filter(|class| class.superclass().is_some())
}

/// The type of the class's getter; `None` if only a subclass, or an answer for undefined keys, may give the value.
pub(crate) fn require_getter(class: &'static Class, key: &str) -> Result<Option<&'static TypeInfo>, Error> {
    if let Some(getter) = Accessor::getter_in(Caller::RUST, class, key)? {
        return Ok(Some(getter.value_type()));
    }
    any_from(class, |class| may_get(class, key))?.then_some(None).ok_or_else(|| undefined_key(class, key))
}

/// Fails unless the class or one of its present subclasses may take a value for the key.
pub(super) fn require_setter(class: &'static Class, key: &str) -> Result<(), Error> {
    if any_from(class, |class| may_set(class, key))? {
        return Ok(());
    }
    require_getter(class, key)?;
    Err(Error::new(ErrorKind::Unsupported, format!("the key `{key}` is read-only")))
}

/// Fails if nothing could ever observe `key` of the object.
pub(crate) fn require_key(object: &AnyObject, key: &str) -> Result<(), Error> {
    let class = object.isa();
    // The usual getter is found without building a name.
    let has_usual_getter = Sel::lookup(key).is_some_and(|getter| class.instances_respond_to(getter));
    if has_usual_getter || class.has(Flags::HAS_OBJC) || may_get(class, key)? || may_set(class, key)? {
        return Ok(());
    }
    Err(undefined_key(class, key))
}

fn may_get(class: &'static Class, key: &str) -> Result<bool, Error> {
    Ok(!matches!(Accessor::getter_in(Caller::RUST, class, key), Ok(None))
        || overrides(class, sel!(valueForUndefinedKey:))?)
}

fn may_set(class: &'static Class, key: &str) -> Result<bool, Error> {
    Ok(Accessor::setters(Caller::RUST, class, key).next().is_some()
        || overrides(class, sel!(setValue:forUndefinedKey:))?)
}

/// Whether `test` holds for the class or one of its present subclasses.
fn any_from(class: &'static Class, test: impl Fn(&'static Class) -> Result<bool, Error>) -> Result<bool, Error> {
    let mut remaining = vec![class];
    while let Some(class) = remaining.pop() {
        if test(class)? {
            return Ok(true);
        }
        remaining.extend(class.subclasses());
    }
    Ok(false)
}

pub(crate) fn undefined_key(class: &'static Class, key: &str) -> Error {
    let isa = class.without_generated();
    Error::new(ErrorKind::NotFound, format!("{isa} is not key value coding-compliant for the key `{key}`"))
        .suggesting(key, move || getter_names(isa))
}

fn getter_names(class: &'static Class) -> Vec<&'static str> {
    let selectors = registry::lock().selectors(class);
    let getters = selectors.into_iter().filter(|selector| selector.argument_count() == 0).map(Sel::name);
    class.ancestors().flat_map(Class::properties).map(|property| property.name()).chain(getters).collect()
}
