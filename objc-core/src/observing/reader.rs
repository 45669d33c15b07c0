//! Reading an observed value as the observer's type, and checking beforehand that it can be.

use std::iter;
use std::marker::PhantomData;

use super::accessor::{Accessor, TypedGetter};
use super::caller::Caller;
use super::coding::{as_link, cannot, read_at, undefined_key, value_of};
use crate::error::{Error, ErrorKind};
use crate::foundation::{NSNumber, NSObject, NSString};
use crate::marshal::{Return, Value};
use crate::method::TypeInfo;
use crate::object::{AnyObject, Class, ClassType, Id, ObjectType};
use crate::{registry, sel};

pub(super) struct Reader<T> {
    /// For a single key whose type is `T`.
    getter: Option<TypedGetter>,
    pub(super) caller: Caller,
    value: PhantomData<fn() -> T>,
}

impl<T: Return> Reader<T> {
    /// Checks the path by its objects, and from its first nil link by the getters' types.
    pub(super) fn new(caller: Caller, root: &AnyObject, path: &str) -> Result<Self, Error> {
        check_path(caller, root, path, TypeInfo::of::<T>())?;
        let getter = if path.contains('.') { None } else { Accessor::getter(caller, root, path)? };
        Ok(Self { getter: getter.and_then(|getter| getter.typed::<T>()), caller, value: PhantomData })
    }

    #[inline(always)]
    pub(super) fn read(&self, root: &AnyObject, path: &str) -> Result<T, Error> {
        self.getter.as_ref().map_or_else(|| read_path(self.caller, root, path), |getter| Ok(getter.read(root)))
    }
}

#[inline(never)]
fn read_path<T: Return>(caller: Caller, root: &AnyObject, path: &str) -> Result<T, Error> {
    read_at(caller, root, path).map_err(cannot("tell an observer about", root, path))
}

fn check_path(caller: Caller, root: &AnyObject, path: &str, wanted: &TypeInfo) -> Result<(), Error> {
    let (mut object, mut keys) = (root.retain(), path.split('.'));
    let mut key = keys.next().unwrap_or_default();
    while let Some(next_key) = keys.next() {
        let link = Accessor::getter(caller, &object, key)?.map(|getter| getter.value_type());
        link.map_or(Ok(()), |link| require_room_for_nil(key, link, wanted))?;
        let Some(next) = as_link(value_of(caller, &object, key)?, next_key)? else {
            wanted.hold(Value::Nil)?;
            // Objective-C also reaches ivars, and overrides of `valueForKey:`.
            let link = link.filter(|_| caller.is_rust());
            return link.map_or(Ok(()), |link| check_behind_nil(link, next_key, keys, wanted));
        };
        (object, key) = (next, next_key);
    }
    check_value(caller, &object, key, wanted)
}

/// Goes on for as long as each link's type names a class that has the next key.
fn check_behind_nil<'a>(
    mut link: &'static TypeInfo,
    mut key: &'a str,
    mut rest: impl Iterator<Item = &'a str>,
    wanted: &TypeInfo,
) -> Result<(), Error> {
    loop {
        let class = link.object.and_then(|slot| registry::realize(slot.class.class()?).ok());
        // A link to a root class is for objects of any kind.
        let Some(class) = class.filter(|class| class.superclass().is_some()) else { return Ok(()) };
        let Some(getter) = Accessor::getter_in(Caller::RUST, class, key)? else {
            return if may_have_key_below(class, key)? { Ok(()) } else { Err(undefined_key(class, key)) };
        };
        let Some(next_key) = rest.next() else { return always_fits(key, getter.value_type(), wanted).map(drop) };
        (link, key) = (getter.value_type(), next_key);
    }
}

/// Whether the class or one of its present subclasses has a getter for the key, or answers for undefined keys.
fn may_have_key_below(class: &'static Class, key: &str) -> Result<bool, Error> {
    let fallback = sel!(valueForUndefinedKey:);
    let (declining, mut remaining) = (NSObject::class().lookup(fallback)?, vec![class]);
    while let Some(class) = remaining.pop() {
        let has_own_fallback = class.without_generated().lookup(fallback)?.is_some_and(|own| Some(own) != declining);
        if has_own_fallback || !matches!(Accessor::getter_in(Caller::RUST, class, key), Ok(None)) {
            return Ok(true);
        }
        remaining.extend(class.subclasses());
    }
    Ok(false)
}

/// Stricter than reading once, since every later value must fit too.
fn check_value(caller: Caller, object: &AnyObject, key: &str, wanted: &TypeInfo) -> Result<(), Error> {
    match Accessor::getter(caller, object, key)? {
        Some(getter) if always_fits(key, getter.value_type(), wanted)? => Ok(()),
        _ => wanted.hold(value_of(caller, object, key)?).map(drop),
    }
}

/// `false` if `own` says too little about its values, so that each one decides.
fn always_fits(key: &str, own: &TypeInfo, wanted: &TypeInfo) -> Result<bool, Error> {
    if wanted.includes(own) || wanted.is::<Value>() || is_option_of(wanted, own) {
        return Ok(true);
    }
    let boxes = [TypeInfo::of::<Value>(), TypeInfo::of::<Id<NSString>>(), TypeInfo::of::<Id<NSNumber>>()];
    if !boxes.into_iter().any(|boxed| own.includes(boxed)) {
        let message = format!("`{key}` is a `{own}`, but the observer takes a `{wanted}`");
        return Err(Error::new(ErrorKind::TypeMismatch, message));
    }
    require_room_for_nil(key, own, wanted).map(|()| false)
}

/// Going by the names, which is enough for an early error: each value is checked again as it is read.
fn is_option_of(outer: &TypeInfo, inner: &TypeInfo) -> bool {
    let (outer, inner) = (outer.to_string(), inner.to_string());
    iter::successors(Some(&*outer), |name| name.strip_prefix("Option<")?.strip_suffix('>')).skip(1).any(|n| n == inner)
}

fn require_room_for_nil(key: &str, own: &TypeInfo, wanted: &TypeInfo) -> Result<(), Error> {
    if own.is_object() && own.hold(Value::Nil).is_ok() && wanted.hold(Value::Nil).is_err() {
        let message = format!("`{key}` can be nil, so the observer must take an `Option<{wanted}>`");
        return Err(Error::new(ErrorKind::TypeMismatch, message));
    }
    Ok(())
}
