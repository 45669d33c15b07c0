//! Key-value coding: getting and setting by name.

use std::cell::Cell;

use super::accessor::Accessor;
use super::caller::Caller;
use super::key::{KeyPath, Path};
use super::known_keys::{require_setter, undefined_key};
use super::path::{Link, each_link, first_key, last_key, last_link, read_at};
use super::validation::validated;
use super::warm::WarmAccessor;
use crate::error::{Error, ErrorKind};
use crate::foundation::NSString;
use crate::foundation::kvo::change_together;
use crate::foundation::kvo::policy::notifies_automatically;
use crate::marshal::{Encode, Return, TypeInfo, Value};
use crate::method::Arguments;
use crate::object::{AnyObject, Id, ObjectType};
use crate::sel;
use crate::selector::Sel;
use crate::sync::{Defer, local};

impl AnyObject {
    /// The value for a key or key path, through the first of the methods `getKey`, `key`, `isKey` and `_key`, or a
    /// property's own getter. It converts to `T` as a [`Value`] does, and `T` may be `Value`. Past a nil link it is
    /// nil. Past a list it is a list of each member's value, unless an operator follows, as in `"tasks.@sum.hours"`.
    ///
    /// ```
    /// # use objc_core::prelude::*;
    /// # use std::cell::Cell;
    /// #[objc_class]
    /// #[derive(Default)]
    /// struct Oven {
    ///     #[objc_property]
    ///     degrees: Cell<u16>,
    /// }
    ///
    /// let oven = Oven::new();
    /// oven.set_value_for_key("degrees", 180)?;
    /// assert_eq!(oven.value_for_key::<f64>("degrees")?, 180.0);
    /// assert_eq!(oven.value_for_key(Oven::DEGREES)?, 180);
    /// # Ok::<(), objc_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a key is unknown and `valueForUndefinedKey:` does not answer for it, a link is not an object, the value is
    /// not a `T`, or a getter is unsafe. Past a nil link, the keys are checked against the class that its type names.
    #[inline]
    pub fn value_for_key<T: Encode + 'static>(&self, key: impl KeyPath<T>) -> Result<T, Error> {
        let path = key.unchecked_path_in(self)?;
        match WarmAccessor::getter(self, path).and_then(|getter| getter.read(self)) {
            Some(value) => value.map_err(cannot("read", self, path)),
            None => Caller::RUST.value_for_path(self, path.path_in(self)?),
        }
    }

    /// Sets the value for a key or key path, through the first of the methods `setKey:`, `_setKey:` and `setIsKey:`,
    /// or a property's own setter. It converts as a [`Value`] does. Past a nil link nothing happens, and past a list
    /// each member is set. The key's validator has its say first, in every member.
    ///
    /// # Errors
    /// As for [`value_for_key`](Self::value_for_key); also if the key is read-only, the value does not convert,
    /// the validator refuses it, or the setter returns an `Err`.
    #[inline]
    pub fn set_value_for_key<T: Encode + 'static>(&self, key: impl KeyPath<T>, value: T) -> Result<(), Error> {
        let path = key.unchecked_path_in(self)?;
        let outcome = match WarmAccessor::setter(self, path) {
            Some(setter) => setter.write(self, value).unwrap_or_else(|nil| set_at(self, path, Box::new(|_| nil))),
            None => set_at(self, path.path_in(self)?, Box::new(|wanted| value.__into_value_for(wanted))),
        };
        outcome.map_err(cannot("set", self, path))
    }

    /// What the key's validator makes of a value, which is not set: the value itself if there is none.
    ///
    /// # Errors
    /// If the validator refuses it, or as for [`set_value_for_key`](Self::set_value_for_key). The path must lead to one
    /// object.
    pub fn validate_value_for_key<T: Encode + 'static>(&self, key: impl KeyPath<T>, value: T) -> Result<T, Error> {
        let path = key.path_in(self)?;
        let checked = only_link(self, path).and_then(|object| {
            let Some(setter) = Accessor::setter(Caller::RUST, &object, last_key(path))? else {
                return require_setter(object.isa(), last_key(path)).map(|()| value);
            };
            let value = setter.value_type().hold(value.__into_value_for(setter.value_type()))?;
            validated(&object, last_key(path), value)?.into_value().unwrap_or_default().into_rust()
        });
        checked.map_err(cannot("validate", self, path))
    }
}

/// The object that has the last key of a path.
pub(crate) fn only_link(root: &AnyObject, path: &str) -> Result<Id<AnyObject>, Error> {
    match last_link(Caller::RUST, root, path)? {
        Link::Object(object) => Ok(object),
        Link::Nil(_) => Err(Error::new(ErrorKind::NoValue, "a link of the path is nil")),
        Link::Members(..) | Link::Empty(_) => Err(Error::new(ErrorKind::Unsupported, "the path goes through a list")),
    }
}

/// Fails if nothing could set the path, as far as its objects and their classes say.
pub(crate) fn require_settable(root: &AnyObject, path: &str) -> Result<(), Error> {
    let class = match last_link(Caller::RUST, root, path)? {
        Link::Object(object) => Some(object.isa()),
        Link::Nil(class) | Link::Empty(class) => class,
        Link::Members(..) => None,
    };
    class.map_or(Ok(()), |class| require_setter(class, last_key(path)))
}

fn set_at(root: &AnyObject, path: &str, value: NewValue) -> Result<(), Error> {
    if !path.contains('.') {
        return set_value(Caller::RUST, root, path, value);
    }
    match last_link(Caller::RUST, root, path)? {
        Link::Object(object) => set_value(Caller::RUST, &object, last_key(path), value),
        Link::Nil(class) | Link::Empty(class) => class.map_or(Ok(()), |class| require_setter(class, last_key(path))),
        Link::Members(members, rest) => set_each(members, rest, value(TypeInfo::of::<Value>())),
    }
}

/// Sets none unless each would take the value. An observer of several hears one change.
fn set_each(members: Vec<Value>, path: &str, value: Value) -> Result<(), Error> {
    let (key, mut owners) = (last_key(path), Vec::new());
    collect_owners(members, path, &mut owners)?;
    let in_member = |index| move |error: Error| error.during(format_args!("member {index}"));
    for (index, owner) in owners.iter().enumerate().filter(|_| !value.is_nil()) {
        if let Some(setter) = Accessor::setter(Caller::RUST, owner, key)? {
            setter
                .value_type()
                .hold(value.clone())
                .and_then(|own| validated(owner, key, own))
                .map_err(in_member(index))?;
        }
    }
    change_together(&owners, key, |index| {
        let value = value.clone();
        set_value(Caller::RUST, &owners[index], key, Box::new(|_| value)).map_err(in_member(index))
    })
}

/// Adds the objects that have the last key of `path`, which goes on from each member.
fn collect_owners(members: Vec<Value>, path: &str, owners: &mut Vec<Id<AnyObject>>) -> Result<(), Error> {
    each_link(Value::List(members), first_key(path), &mut |member| match last_link(Caller::RUST, &member, path)? {
        Link::Object(owner) => {
            owners.push(owner);
            Ok(())
        }
        Link::Nil(class) | Link::Empty(class) => class.map_or(Ok(()), |class| require_setter(class, last_key(path))),
        Link::Members(members, rest) => collect_owners(members, rest, owners),
    })
}

/// What `NSObject` does for the messages of key-value coding.
impl Caller {
    /// `valueForKey:`, where a dot is part of the key.
    pub fn value_for_key(self, object: &AnyObject, key: &str) -> Result<Option<Id<AnyObject>>, Error> {
        usual_value_of(self, object, key).and_then(|value| self.convert(value)).map_err(cannot("read", object, key))
    }

    /// `valueForKeyPath:`.
    pub fn value_for_path<T: Encode + 'static>(self, object: &AnyObject, path: &str) -> Result<T, Error> {
        read_at(self, object, path).map_err(cannot("read", object, path))
    }

    /// `setValue:forKey:`.
    pub fn set_value_for_key(self, object: &AnyObject, key: &str, value: Option<&AnyObject>) -> Result<(), Error> {
        let value = Value::new(value.map(AnyObject::retain));
        set_value(self, object, key, Box::new(|_| value)).map_err(cannot("set", object, key))
    }
}

#[inline]
pub(crate) fn cannot(verb: &str, object: &AnyObject, path: &str) -> impl Fn(Error) -> Error {
    move |error| error.during(format_args!("cannot {verb} `{path}` of {}", object.isa().describe_instance()))
}

pub(crate) fn value_of(caller: Caller, object: &AnyObject, key: &str) -> Result<Value, Error> {
    // SAFETY: `valueForKey:` takes a key and returns an object.
    let overridden = unsafe { caller.ask_override(object, sel!(valueForKey:), key) }?;
    overridden.map_or_else(|| usual_value_of(caller, object, key), Ok)
}

fn usual_value_of(caller: Caller, object: &AnyObject, key: &str) -> Result<Value, Error> {
    if let Some(value) = caller.objc_keys().and_then(|keys| keys.own_value(object, key)) {
        return Ok(value);
    }
    if let Some(getter) = Accessor::getter(caller, object, key)? {
        return getter.read(object);
    }
    if let Some(ivar) = caller.ivar(object, key)? {
        return Ok(caller.boxed(ivar.read(), ivar.value_type()));
    }
    let answer: Option<Option<Id<AnyObject>>> = ask(object, sel!(valueForUndefinedKey:), (&*NSString::from_str(key),))?;
    answer.map(Value::new).ok_or_else(|| undefined_key(object.isa(), key))
}

/// Gives a value once it is known which type will take it.
type NewValue = Box<dyn FnOnce(&TypeInfo) -> Value>;

fn set_value(caller: Caller, object: &AnyObject, key: &str, value: NewValue) -> Result<(), Error> {
    // `None` if the value is a nil that does not fit, and the object has dealt with that.
    let fitted = |value: NewValue, wanted: &TypeInfo| {
        let value = value(wanted);
        let is_nil = matches!(value, Value::Nil);
        match wanted.hold(caller.cast(value, wanted)) {
            Err(error) if is_nil => {
                ask(object, sel!(setNilValueForKey:), (&*NSString::from_str(key),))?.map(|()| None).ok_or(error)
            }
            boxed => boxed.map(Some),
        }
    };
    if let Some(setter) = Accessor::setter(caller, object, key)? {
        fitted(value, setter.value_type())?.map_or(Ok(()), |value| setter.write(object, validated(object, key, value)?))
    } else if let Some(ivar) = caller.ivar(object, key)? {
        let Some(value) = fitted(value, ivar.value_type())?.and_then(|boxed| boxed.into_value()) else { return Ok(()) };
        // There is no setter to notify, so this does, where one would.
        if object.has_observers_of(key) && notifies_automatically(caller, object, key)? {
            return object.change_known_key(key, || ivar.write(value));
        }
        ivar.write(value)
    } else {
        set_undefined_value(caller, object, key, value(TypeInfo::of::<Value>()))
    }
}

fn set_undefined_value(caller: Caller, object: &AnyObject, key: &str, value: Value) -> Result<(), Error> {
    if let Some(value) = value.convert::<Option<Id<AnyObject>>>()
        && let Some(()) = ask(object, sel!(setValue:forUndefinedKey:), (value.as_deref(), &*NSString::from_str(key)))?
    {
        return Ok(());
    }
    // To Objective-C, a key that cannot be set is undefined.
    let kind = if caller.is_rust() { ErrorKind::Unsupported } else { ErrorKind::NotFound };
    match Accessor::getter(caller, object, key)? {
        Some(_) => Err(Error::new(kind, format!("the key `{key}` is read-only"))),
        None => Err(undefined_key(object.isa(), key)),
    }
}

local! {
    /// The receiver and selector of the fallback being asked, until the root class's method declines.
    static ASKED: Cell<Option<(usize, Sel)>> = Cell::new(None);
}

/// Sends a fallback message; `None` if no override took it on.
fn ask<A: Arguments, R: Return>(object: &AnyObject, selector: Sel, arguments: A) -> Result<Option<R>, Error> {
    if !object.responds_to(selector) {
        return Ok(None);
    }
    let outer = ASKED.replace(Some((object.address(), selector)));
    let _restore = Defer(|| ASKED.set(outer));
    let answer = object.send(selector, arguments)?;
    Ok(ASKED.get().map(|_| answer))
}

/// A root class's fallback. If key-value coding asked, its caller is about to get the error as a value.
pub(crate) fn decline(object: &impl ObjectType, selector: Sel, error: impl FnOnce() -> Error) {
    if ASKED.get() != Some((object.as_object().address(), selector)) {
        error().raise();
    }
    ASKED.set(None);
}
