//! Telling a misspelt key from the classes alone, where there is no object to ask or nothing to read.

use super::accessor::Accessor;
use super::caller::Caller;
use crate::error::{Error, ErrorKind};
use crate::foundation::names::overrides;
use crate::foundation::{NSNumber, NSString};
use crate::marshal::{TypeInfo, Value};
use crate::object::{AnyObject, Class, ClassType, Flags, Id};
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
    let (mut link, mut keys) = (first.map(|getter| getter.value_type()), rest.split('.').peekable());
    while let Some((key, link_type)) = keys.next().zip(link) {
        let class = class_of(link_type, key)?;
        let Some(class) = class.filter(|_| keys.peek().is_some()) else { return Ok(class) };
        link = require_getter(class, key)?;
    }
    Ok(None)
}

/// The type of each key of a path without operators, for as long as the classes say.
pub(crate) fn types_along(caller: Caller, root: &AnyObject, path: &str) -> Result<Vec<&'static TypeInfo>, Error> {
    let (mut types, mut keys) = (Vec::new(), path.split('.'));
    let first = if caller.is_rust() { Accessor::getter(caller, root, keys.next().unwrap_or_default())? } else { None };
    let mut next = first.map(|getter| getter.value_type());
    while let Some(own) = next {
        types.push(own);
        let Some(key) = keys.next() else { break };
        next = class_of(own, key)?.map(|class| require_getter(class, key)).transpose()?.flatten();
    }
    Ok(types)
}

/// The class in which to look for `next_key`, if the link's type says. A root class stands for objects of any kind.
fn class_of(link: &TypeInfo, next_key: &str) -> Result<Option<&'static Class>, Error> {
    if let Some(member) = link.member_type() {
        return class_of(member, next_key);
    }
    if let Some(slot) = link.object {
        let class = slot.class.class().and_then(|class| registry::realize(class).ok());
        return Ok(class.filter(|class| class.superclass().is_some()));
    }
    // Neither a weak reference nor another collection says what it holds.
    if link.to_string().starts_with("Weak<")
        || [Value::List(Vec::new()), Value::Map(Vec::new())].into_iter().any(|empty| link.hold(empty).is_ok())
    {
        return Ok(None);
    }
    let becomes = |sample: Value| link.hold(sample).ok().and_then(|held| held.value()?.convert::<Id<AnyObject>>());
    match (becomes(1.into()).or_else(|| becomes(true.into())), becomes("a".into())) {
        (Some(_), None) => Ok(Some(NSNumber::class())),
        (None, Some(_)) => Ok(Some(NSString::class())),
        (None, None) if !link.type_encoding().starts_with('@') => Err(Error::new(
            ErrorKind::TypeMismatch,
            format!("a `{link}` is not an object, so it has no key `{next_key}`"),
        )),
        _ => Ok(None),
    }
}

/// The type of the class's getter; `None` if only a subclass, or an answer for undefined keys, may give the value.
pub(crate) fn require_getter(class: &'static Class, key: &str) -> Result<Option<&'static TypeInfo>, Error> {
    if let Some(getter) = Accessor::getter_in(Caller::RUST, class, key)? {
        return Ok(Some(getter.value_type()));
    }
    any_from(class, |class| may_get(class, key))?.then_some(None).ok_or_else(|| undefined_key(class, key))
}

/// Fails unless the class or one of its present subclasses may take a value for the key.
pub(crate) fn require_setter(class: &'static Class, key: &str) -> Result<(), Error> {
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
