//! Key-value coding: getting and setting by name.

use std::cell::Cell;

use super::accessor::Accessor;
use super::caller::Caller;
use super::key::KeyPath;
use super::known_keys::{class_behind_nil, require_getter, require_setter, undefined_key};
use crate::error::{Error, ErrorKind};
use crate::foundation::NSString;
use crate::foundation::kvo::policy::notifies_automatically;
use crate::marshal::{Encode, Return, TypeInfo, Value};
use crate::method::Arguments;
use crate::object::{AnyObject, Class, Id, ObjectType};
use crate::sel;
use crate::selector::Sel;
use crate::sync::{Defer, local};

impl AnyObject {
    /// The value for a key or key path, through the first of the methods `getKey`, `key`, `isKey` and `_key`, or a
    /// property's own getter. It converts to `T` as a [`Value`] does, and `T` may be `Value`. Past a nil link it is
    /// nil.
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
    pub fn value_for_key<T: Encode + 'static>(&self, key: impl KeyPath<T>) -> Result<T, Error> {
        let path = key.path_in(self)?;
        Caller::RUST.value_for_path(self, path)
    }

    /// Sets the value for a key or key path, through the first of the methods `setKey:`, `_setKey:` and `setIsKey:`,
    /// or a property's own setter. It converts as a [`Value`] does. Past a nil link nothing happens.
    ///
    /// # Errors
    /// As for [`value_for_key`](Self::value_for_key); also if the key is read-only, the value does not convert,
    /// or the setter returns an `Err`.
    pub fn set_value_for_key<T: Encode + 'static>(&self, key: impl KeyPath<T>, value: T) -> Result<(), Error> {
        let path = key.path_in(self)?;
        let value = Box::new(|wanted: &TypeInfo| value.__into_value_for(wanted));
        let set = match path.rsplit_once('.') {
            None => set_value(Caller::RUST, self, path, value),
            Some((_, key)) => last_link(Caller::RUST, self, path).and_then(|link| match link {
                Link::Object(object) => set_value(Caller::RUST, &object, key, value),
                Link::Nil(class) => class.map_or(Ok(()), |class| require_setter(class, key)),
            }),
        };
        set.map_err(cannot("set", self, path))
    }
}

/// What `NSObject` does for the messages of key-value coding.
impl Caller {
    /// `valueForKey:`, where a dot is part of the key.
    pub fn value_for_key(self, object: &AnyObject, key: &str) -> Result<Option<Id<AnyObject>>, Error> {
        usual_value_of(self, object, key).and_then(Value::into_rust).map_err(cannot("read", object, key))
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

pub(crate) fn cannot(verb: &str, object: &AnyObject, path: &str) -> impl Fn(Error) -> Error {
    move |error| error.during(format_args!("cannot {verb} `{path}` of {}", object.isa().describe_instance()))
}

pub(crate) fn read_at<T: Encode + 'static>(caller: Caller, root: &AnyObject, path: &str) -> Result<T, Error> {
    let link;
    let (object, key) = match path.rsplit_once('.') {
        None => (root, path),
        Some((_, key)) => {
            link = last_link(caller, root, path)?;
            match &link {
                Link::Object(object) => (&**object, key),
                Link::Nil(class) => {
                    class.map(|class| require_getter(class, key)).transpose()?;
                    return Value::Nil.into_rust();
                }
            }
        }
    };
    // For Objective-C, an override of `valueForKey:` comes before the getter.
    let getter = if caller.is_rust() { Accessor::getter(caller, object, key)? } else { None };
    getter.map_or_else(|| value_of(caller, object, key)?.into_rust(), |getter| getter.read_as(object))
}

/// What has the last key of a path.
enum Link {
    Object(Id<AnyObject>),
    /// With the class that the links' types lead to, if they say.
    Nil(Option<&'static Class>),
}

/// `path` has more than one key.
fn last_link(caller: Caller, root: &AnyObject, path: &str) -> Result<Link, Error> {
    let (mut link, mut rest) = (None::<Id<AnyObject>>, path);
    while let Some((key, next)) = rest.split_once('.') {
        let (object, next_key) = (link.as_deref().unwrap_or(root), next.split('.').next().unwrap_or_default());
        let Some(next_object) = as_link(value_of(caller, object, key)?, next_key)? else {
            return class_behind_nil(caller, object, key, next).map(Link::Nil);
        };
        (link, rest) = (Some(next_object), next);
    }
    Ok(link.map_or(Link::Nil(None), Link::Object))
}

/// The object in which to look for `next_key`. A string or number becomes one.
pub(crate) fn as_link(value: Value, next_key: &str) -> Result<Option<Id<AnyObject>>, Error> {
    let found = value.summary();
    let message = || format!("{found} is not an object, so it has no key `{next_key}`");
    value.convert().ok_or_else(|| Error::new(ErrorKind::TypeMismatch, message()))
}

pub(crate) fn value_of(caller: Caller, object: &AnyObject, key: &str) -> Result<Value, Error> {
    // SAFETY: `valueForKey:` takes a key and returns an object.
    let overridden = unsafe { caller.ask_override(object, sel!(valueForKey:), key) }?;
    overridden.map_or_else(|| usual_value_of(caller, object, key), Ok)
}

fn usual_value_of(caller: Caller, object: &AnyObject, key: &str) -> Result<Value, Error> {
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
    if let Some(setter) = Accessor::setters(caller, object.isa(), key).next().transpose()? {
        fitted(value, setter.value_type())?.map_or(Ok(()), |value| setter.write(object, value))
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
