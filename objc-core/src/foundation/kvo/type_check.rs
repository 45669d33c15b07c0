//! Checking, as an observation begins, that every later value will be of the observer's type.

use std::iter;

use crate::error::{Error, ErrorKind};
use crate::foundation::kvc::Caller;
use crate::foundation::kvc::accessor::Accessor;
use crate::foundation::kvc::coding::value_of;
use crate::foundation::kvc::known_keys::{class_behind_nil, require_getter, types_along};
use crate::foundation::kvc::operators::{Operation, Operator, without_operators};
use crate::foundation::kvc::path::{Link, as_link, first_key, last_key, last_link, read_at};
use crate::foundation::{NSNumber, NSString};
use crate::marshal::{TypeInfo, Value};
use crate::object::{AnyObject, Id, ObjectType};

/// Checks the path by its objects, and from its first nil link or list by the getters' types.
pub(super) fn check_path(caller: Caller, root: &AnyObject, path: &str, wanted: &TypeInfo) -> Result<(), Error> {
    if !path.contains('.') {
        return check_value(caller, root, path, wanted);
    }
    let keys = without_operators(path);
    let types = types_along(caller, root, &keys).unwrap_or_default();
    let (count, operation) = (keys.split('.').count(), Operation::of(path));
    let first_list = types.iter().take(count - 1).position(|own| own.member_type().is_some());
    let meets_list = || matches!(last_link(caller, root, path), Ok(Link::Members(..) | Link::Empty(_)));
    if operation.is_none() && first_list.is_none() && !meets_list() {
        return check_links(caller, root, path, wanted);
    }
    wanted.hold(read_at(caller, root, path)?)?;
    let last = types.get(count - 1).map(|own| (last_key(&keys), *own));
    if let Some(operation) = operation {
        return check_operation(operation, last, wanted);
    }
    let mut wanted = wanted;
    for (index, (key, own)) in keys.split('.').zip(types).enumerate() {
        if index == count - 1 {
            return always_fits(key, own, wanted).map(drop);
        }
        let mut own = Some(own);
        while let Some(level) = own {
            require_room_for_nil(key, level, wanted)?;
            own = level.member_type();
            let Some(inner) = own.map_or(Some(wanted), |_| wanted.member_type()) else { return Ok(()) };
            wanted = inner;
        }
    }
    Ok(())
}

/// `last` is the last key of the path and its type, if that is known.
fn check_operation(operation: Operation<'_>, last: Option<(&str, &TypeInfo)>, wanted: &TypeInfo) -> Result<(), Error> {
    let innermost = |own| iter::successors(Some(own), |own: &&TypeInfo| own.member_type()).last();
    let is_nested = operation.operand.and_then(Operation::of).is_some();
    let last = last.filter(|_| !is_nested).and_then(|(key, own)| Some((key, innermost(own)?)));
    let has_fractions =
        last.is_some_and(|(_, own)| !own.is::<Value>() && !own.is_object() && own.hold(0.5.into()).is_ok());
    let require = |sample: Value, what: &str| match wanted.hold(sample) {
        Ok(_) => Ok(()),
        Err(_) => Err(Error::new(ErrorKind::TypeMismatch, format!("{what}, but the observer takes a `{wanted}`"))),
    };
    let can_be_nil = || require(Value::Nil, "the result is nil while there are no members");
    let can_be_float = || require(0.5.into(), "the result is a float");
    match operation.operator {
        Operator::Sum if has_fractions => can_be_float(),
        Operator::Count | Operator::Sum => Ok(()),
        Operator::Average => can_be_float().and_then(|()| can_be_nil()),
        Operator::Min | Operator::Max => {
            can_be_nil()?;
            last.filter(|(_, own)| own.hold(Value::Map(Vec::new())).is_err())
                .map_or(Ok(()), |(key, own)| always_fits(key, own, wanted).map(drop))
        }
    }
}

/// The same for an observer of the members of a list, each of which is a `wanted`.
pub(super) fn check_members(root: &AnyObject, path: &str, wanted: &TypeInfo) -> Result<(), Error> {
    let no_list = |found: String| Error::new(ErrorKind::TypeMismatch, format!("it is {found}, which is no list"));
    match read_at(Caller::RUST, root, path)? {
        Value::Nil => {}
        Value::List(members) => members.into_iter().try_for_each(|member| wanted.hold(member).map(drop))?,
        other => return Err(no_list(other.summary().to_string())),
    }
    let types = types_along(Caller::RUST, root, path).unwrap_or_default();
    match types.split_last().filter(|_| types.len() == path.split('.').count()) {
        Some((own, links)) if links.iter().all(|link| link.member_type().is_none()) => {
            own.hold(Value::List(Vec::new())).map_err(|_| no_list(format!("a `{own}`")))?;
            own.member_type().map_or(Ok(()), |own| always_fits(last_key(path), own, wanted).map(drop))
        }
        _ => Ok(()),
    }
}

fn check_links(caller: Caller, root: &AnyObject, path: &str, wanted: &TypeInfo) -> Result<(), Error> {
    let (mut object, mut rest) = (root.retain(), path);
    while let Some((key, next)) = rest.split_once('.') {
        if let Some(getter) = Accessor::getter(caller, &object, key)? {
            require_room_for_nil(key, getter.value_type(), wanted)?;
        }
        let Some(link) = as_link(value_of(caller, &object, key)?, first_key(next))? else {
            wanted.hold(Value::Nil)?;
            let last = last_key(next);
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
