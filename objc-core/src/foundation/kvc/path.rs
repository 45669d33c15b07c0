//! Following a key path through links, lists and operators.

use super::accessor::Accessor;
use super::caller::Caller;
use super::coding::value_of;
use super::known_keys::{class_behind_nil, require_getter, types_along};
use super::operators::{Operation, Operator, Total, without_operators};
use crate::error::{Error, ErrorKind};
use crate::marshal::{Encode, Value};
use crate::object::{AnyObject, Class, Id, ObjectType};
use crate::registry::{self, StoredList};

/// What has the last key of a path.
pub(crate) enum Link<'a> {
    Object(Id<AnyObject>),
    /// With the class that the links' types lead to, if they say.
    Nil(Option<&'static Class>),
    /// The path has met a list, and the rest of it applies to each member.
    Members(Vec<Value>, &'a str),
    /// The same with no members, and so with a class as for nil.
    Empty(Option<&'static Class>),
}

pub(crate) fn last_key(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or_default()
}

pub(crate) fn first_key(path: &str) -> &str {
    path.split('.').next().unwrap_or_default()
}

pub(crate) fn last_link<'a>(caller: Caller, root: &AnyObject, path: &'a str) -> Result<Link<'a>, Error> {
    let (mut object, mut rest) = (root.retain(), path);
    while let Some((key, next)) = rest.split_once('.') {
        object = match value_of(caller, &object, key)? {
            Value::List(_) if next.starts_with('@') => return Err(misplaced_operator(first_key(next))),
            Value::List(members) if members.is_empty() => {
                return class_behind_nil(caller, &object, key, next).map(Link::Empty);
            }
            Value::List(members) => return Ok(Link::Members(members, next)),
            value => match as_link(value, first_key(next))? {
                Some(link) => link,
                None => return class_behind_nil(caller, &object, key, next).map(Link::Nil),
            },
        };
        rest = next;
    }
    Ok(Link::Object(object))
}

fn misplaced_operator(key: &str) -> Error {
    match Operator::named(key) {
        Some(_) => Error::new(ErrorKind::Unsupported, format!("`{key}` is read-only")),
        None => {
            let message = format!("there is no operator `{key}`; use `@count`, `@sum`, `@avg`, `@min` or `@max`");
            Error::new(ErrorKind::NotFound, message)
        }
    }
}

/// The object in which to look for `next_key`. A string or number becomes one.
pub(crate) fn as_link(value: Value, next_key: &str) -> Result<Option<Id<AnyObject>>, Error> {
    let found = value.summary();
    let message = || format!("{found} is not an object, so it has no key `{next_key}`");
    // A weak reference in a list leads on as a weak property does.
    let plain = if let Value::Other(opaque) = &value { opaque.to_plain() } else { None };
    plain.unwrap_or(value).convert().ok_or_else(|| Error::new(ErrorKind::TypeMismatch, message()))
}

/// Calls `visit` with the object that `value` is, or with each one in it if it is a list.
pub(crate) fn each_link(
    value: Value,
    next_key: &str,
    visit: &mut dyn FnMut(Id<AnyObject>) -> Result<(), Error>,
) -> Result<(), Error> {
    match value {
        Value::List(members) => members.into_iter().try_for_each(|member| each_link(member, next_key, visit)),
        value => as_link(value, next_key)?.map_or(Ok(()), visit),
    }
}

pub(crate) fn read_at<T: Encode + 'static>(caller: Caller, root: &AnyObject, path: &str) -> Result<T, Error> {
    if !path.contains('.') {
        return read_key(caller, root, path);
    }
    if let Some(operation) = Operation::of(path) {
        return operation.total(caller, root)?.result().into_rust();
    }
    let (class, nothing) = match last_link(caller, root, path)? {
        Link::Object(object) => return read_key(caller, &object, last_key(path)),
        Link::Members(members, rest) => return read_each(caller, Value::List(members), rest)?.into_rust(),
        Link::Nil(class) => (class, Value::Nil),
        Link::Empty(class) => (class, Value::List(Vec::new())),
    };
    class.map(|class| require_getter(class, last_key(path))).transpose()?;
    nothing.into_rust()
}

fn read_key<T: Encode + 'static>(caller: Caller, object: &AnyObject, key: &str) -> Result<T, Error> {
    // For Objective-C, an override of `valueForKey:` comes before the getter.
    let getter = if caller.is_rust() { Accessor::getter(caller, object, key)? } else { None };
    getter.map_or_else(|| value_of(caller, object, key)?.into_rust(), |getter| getter.read_as(object))
}

/// A list of the same shape, with the value at `path` in place of each object.
fn read_each(caller: Caller, value: Value, path: &str) -> Result<Value, Error> {
    match value {
        Value::List(members) => members.into_iter().map(|member| read_each(caller, member, path)).collect(),
        value => as_link(value, first_key(path))?.map_or(Ok(Value::Nil), |object| read_at(caller, &object, path)),
    }
}

/// Calls `visit` with each value at the end of the path, however many lists are on the way.
fn each_value(
    caller: Caller,
    root: &AnyObject,
    path: &str,
    visit: &mut dyn FnMut(Value) -> Result<(), Error>,
) -> Result<(), Error> {
    if let Some(operation) = Operation::of(path) {
        return visit(operation.total(caller, root)?.result());
    }
    match last_link(caller, root, path)? {
        Link::Object(object) => visit(value_of(caller, &object, last_key(path))?),
        Link::Members(members, rest) => {
            each_link(Value::List(members), first_key(rest), &mut |member| each_value(caller, &member, rest, visit))
        }
        Link::Nil(class) | Link::Empty(class) => {
            class.map_or(Ok(()), |class| require_getter(class, last_key(path)).map(drop))
        }
    }
}

/// What an operator goes through: the members of a list, or the values of a map. Nil has none.
pub(crate) fn members_of(collection: Value) -> Result<Vec<Value>, Error> {
    match collection {
        Value::Nil => Ok(Vec::new()),
        Value::List(members) => Ok(members),
        Value::Map(entries) => Ok(entries.into_iter().map(|(_, value)| value).collect()),
        other => {
            let message = format!("an operator needs a list or a map, but follows {}", other.summary());
            Err(Error::new(ErrorKind::TypeMismatch, message))
        }
    }
}

impl Operation<'_> {
    pub(crate) fn total(self, caller: Caller, root: &AnyObject) -> Result<Total, Error> {
        let mut total = Total::new(self.operator);
        if let (Operator::Count, Some(operand)) = (self.operator, self.operand) {
            return Err(Error::new(
                ErrorKind::InvalidName,
                format!("`@count` ends a path, so `{operand}` cannot follow"),
            ));
        }
        if self.operator == Operator::Count
            && let Ok(Link::Object(owner)) = last_link(caller, root, self.collection)
            && let Some(list) = owner.stored_list(last_key(self.collection))
        {
            total.members = list.count();
            return Ok(total);
        }
        each_value(caller, root, self.collection, &mut |collection| {
            let collection = caller.contents(&collection).unwrap_or(collection);
            members_of(collection)?.into_iter().try_for_each(|member| self.add(caller, &mut total, member))
        })?;
        if let (0, Some(operand)) = (total.members, self.operand) {
            types_along(caller, root, &[self.collection, &without_operators(operand)].join("."))?;
        }
        Ok(total)
    }

    pub(crate) fn add(self, caller: Caller, total: &mut Total, member: Value) -> Result<(), Error> {
        total.members += 1;
        match self.operand {
            _ if self.operator == Operator::Count => Ok(()),
            None => total.add(member),
            Some(operand) => each_link(member, first_key(operand), &mut |member| {
                each_value(caller, &member, operand, &mut |value| total.add(value))
            }),
        }
    }
}

impl AnyObject {
    /// The field of a to-many property, unless an override or a swizzle stands in front of it.
    pub(crate) fn stored_list(&self, key: &str) -> Option<&dyn StoredList> {
        let property = registry::current().plain_property(self.isa().without_generated(), key)?;
        (property.extras().list)(self)
    }
}
