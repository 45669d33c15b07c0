//! Reading an observed value as the observer's type, and checking beforehand that it can be.

use std::iter;
use std::marker::PhantomData;

use crate::error::{Error, ErrorKind};
use crate::foundation::kvc::Caller;
use crate::foundation::kvc::accessor::{Accessor, TypedGetter};
use crate::foundation::kvc::coding::{as_link, cannot, read_at, value_of};
use crate::foundation::kvc::known_keys::{class_behind_nil, require_getter};
use crate::foundation::{NSNumber, NSString};
use crate::marshal::{Return, TypeInfo, Value};
use crate::object::{AnyObject, Id, ObjectType};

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
    let (mut object, mut rest) = (root.retain(), path);
    while let Some((key, next)) = rest.split_once('.') {
        if let Some(getter) = Accessor::getter(caller, &object, key)? {
            require_room_for_nil(key, getter.value_type(), wanted)?;
        }
        let Some(link) = as_link(value_of(caller, &object, key)?, next.split('.').next().unwrap_or_default())? else {
            wanted.hold(Value::Nil)?;
            let last = next.rsplit('.').next().unwrap_or_default();
            let own =
                class_behind_nil(caller, &object, key, next)?.map(|class| require_getter(class, last)).transpose()?;
            return own.flatten().map_or(Ok(()), |own| always_fits(last, own, wanted).map(drop));
        };
        (object, rest) = (link, next);
    }
    check_value(caller, &object, rest, wanted)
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
