//! Lists and maps as arrays and dictionaries, and nil inside them as `NSNull`.

use objc_core::Value;
use objc_core::prelude::*;

use super::{class, is_kind, owned};
use crate::c::Object;
use crate::reflection::class_named;
use crate::send::send;

pub(super) fn null() -> Option<Id<AnyObject>> {
    // SAFETY: `null` takes nothing and returns an object.
    unsafe { owned(send!(class_named("NSNull")?, "null")) }
}

pub(crate) fn set_of(members: &[Id<AnyObject>]) -> Option<Id<AnyObject>> {
    // SAFETY: the method takes a C array of objects and their count, and an `Id` is an object pointer.
    unsafe { owned(send!(class("NSSet")?, "setWithObjects:count:", members.as_ptr(), members.len())) }
}

pub(super) fn dictionary(entries: Vec<(Id<AnyObject>, Id<AnyObject>)>) -> Option<Id<AnyObject>> {
    let (class, (keys, values)): (_, (Vec<_>, Vec<_>)) = (class("NSDictionary")?, entries.into_iter().unzip());
    // SAFETY: the method takes two C arrays of objects and their count, and an `Id` is an object pointer.
    unsafe { owned(send!(class, "dictionaryWithObjects:forKeys:count:", values.as_ptr(), keys.as_ptr(), keys.len())) }
}

/// A Rust value as the Foundation would have it. One that has no such form is nil.
pub(crate) fn object_for(value: Value) -> Option<Id<AnyObject>> {
    let member = |value| object_for(value).or_else(null);
    match value {
        Value::List(items) => {
            let members = items.into_iter().map(member).collect::<Option<Vec<_>>>()?;
            // SAFETY: the method takes a C array of objects and their count, and an `Id` is an object pointer.
            unsafe { owned(send!(class("NSArray")?, "arrayWithObjects:count:", members.as_ptr(), members.len())) }
        }
        Value::Map(entries) => {
            dictionary(entries.into_iter().map(|(key, value)| member(key).zip(member(value))).collect::<Option<_>>()?)
        }
        Value::Record(record) => object_for(record.into_plain()),
        other => other.into_rust().ok()?,
    }
}

/// The reverse.
pub(crate) fn value_for(object: Object) -> Value {
    object.and_then(|object| unpack(object, value_for)).unwrap_or_else(|| member_value(object))
}

/// An array or set as a list, or a dictionary as a map, with any collections inside it left as objects.
#[cfg(feature = "foundation")]
pub(crate) fn contents(object: &AnyObject) -> Option<Value> {
    unpack(object, member_value)
}

pub(super) fn member_value(object: Object) -> Value {
    let is_null = |object: &AnyObject| class_named("NSNull").is_some_and(|null| object.is_kind_of(null));
    // SAFETY: C has given the object.
    Value::new(unsafe { owned(object.filter(|object| !is_null(object))) })
}

pub(super) fn unpack(object: &AnyObject, convert: fn(Object) -> Value) -> Option<Value> {
    // SAFETY: Foundation gives these methods these types.
    unsafe {
        let members = |array: Option<&AnyObject>| {
            let count = array.map_or(0, |array| send!(array, "count"));
            Vec::from_iter((0..count).map(|index: usize| -> Object { send!(array?, "objectAtIndex:", index) }))
        };
        let list = |array| Some(Value::List(members(array).into_iter().map(convert).collect()));
        if is_kind(object, "NSArray") {
            list(Some(object))
        } else if is_kind(object, "NSSet") {
            list(send!(object, "allObjects"))
        } else if is_kind(object, "NSDictionary") {
            let entry = |key: Object| (convert(key), convert(send!(object, "objectForKey:", key)));
            Some(Value::Map(members(send!(object, "allKeys")).into_iter().map(entry).collect()))
        } else {
            None
        }
    }
}
