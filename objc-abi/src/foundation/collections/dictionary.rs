//! `NSDictionary`. Its primitives are `count`, `objectForKey:` and `keyEnumerator`.

use std::borrow::Cow;
use std::iter;

use objc_core::prelude::*;

use super::ARRAY;
use super::description::{lines, text_of};
use super::enumerator::{ENUMERATE, State, drain, enumerator_of};
use super::members::*;
use crate::arc::{self, Strong, autorelease, retain};
use crate::c::{CSel, Object};
use crate::foundation::builtin::*;
use crate::foundation::coding::value_for_operator;
use crate::foundation::throw_invalid_argument;
use crate::foundation::variadic::{VaList, variadic};
use crate::send::{imp, send};

/// The keys, and the value of each.
type Entries = (Distinct, Vec<Strong>);

builtin!(DICTIONARY: Entries = "NSDictionary", methods);

fn methods(_: &Class) -> [Vec<Method>; 2] {
    let for_entries = c"@40@0:8r^@16r^@24Q32";
    let instance = vec![
        (sel!(initWithObjects:forKeys:count:), for_entries, imp!(init, [_, _, _, _, _])),
        (sel!(count), INTEGER, imp!(count, 1)),
        (sel!(objectForKey:), OBJECT_FOR_OBJECT, imp!(object_for_key, 3)),
        (sel!(keyEnumerator), OBJECT, imp!(key_enumerator, 1)),
        (sel!(objectForKeyedSubscript:), OBJECT_FOR_OBJECT, imp!(subscript, 3)),
        (sel!(allKeys), OBJECT, imp!(all_keys, 1)),
        (sel!(allValues), OBJECT, imp!(all_values, 1)),
        (sel!(objectEnumerator), OBJECT, imp!(value_enumerator, 1)),
        (sel!(countByEnumeratingWithState:objects:count:), ENUMERATE, imp!(enumerate, 3)),
        (sel!(isEqual:), BOOL_FOR_OBJECT, imp!(is_equal, 3)),
        (sel!(isEqualToDictionary:), BOOL_FOR_OBJECT, imp!(is_equal, 3)),
        (sel!(hash), INTEGER, imp!(count_of, 1)),
        (sel!(copyWithZone:), OBJECT_FOR_ZONE, imp!(copy, 1)),
        (sel!(description), OBJECT, imp!(description, 1)),
        (sel!(valueForKey:), OBJECT_FOR_OBJECT, imp!(value_for_key, 3)),
    ];
    let class = vec![
        (sel!(dictionary), OBJECT, imp!(empty, 1)),
        (sel!(dictionaryWithObject:forKey:), c"@32@0:8@16@24", imp!(with_entry, 4)),
        (sel!(dictionaryWithObjects:forKeys:count:), for_entries, imp!(with_entries, [_, _, _, _, _])),
        (sel!(dictionaryWithObjectsAndKeys:), OBJECT_FOR_OBJECT, with_list),
    ];
    [instance, class]
}

/// Each key is copied. Of equal keys, the first counts.
fn entries(keys: &[Strong], values: Vec<Strong>) -> Entries {
    let mut distinct = Distinct::default();
    let copy =
        |key: &Strong| Strong(arc::copy(Some(key.0)).unwrap_or_else(|| throw_invalid_argument("a key's copy is nil")));
    let values =
        keys.iter().zip(values).filter_map(|(key, value)| distinct.insert(copy(key)).then_some(value)).collect();
    (distinct, values)
}

/// One that lasts until the innermost pool ends.
pub(in crate::foundation) fn dictionary_with(key: Strong, value: Strong) -> Object {
    DICTIONARY.lend(entries(&[key], vec![value]))
}

/// Sends `objectForKey:`.
pub(in crate::foundation) fn object_in(dictionary: &AnyObject, key: Option<&AnyObject>) -> Object {
    // SAFETY: a dictionary's `objectForKey:` takes and returns an object.
    unsafe { send!(DICTIONARY.require(dictionary), "objectForKey:", key) }
}

fn stored_keys(this: &AnyObject) -> &[Strong] {
    DICTIONARY.contents(this).map_or(&[], |(keys, _)| keys.objects())
}

fn keys(dictionary: &AnyObject) -> Cow<'_, [Strong]> {
    if DICTIONARY.is_exactly(dictionary) {
        return stored_keys(dictionary).into();
    }
    // SAFETY: a dictionary's `keyEnumerator` takes nothing and returns an object.
    drain(unsafe { send!(DICTIONARY.require(dictionary), "keyEnumerator") }).into()
}

/// In the order of the keys.
fn values(dictionary: &AnyObject) -> Vec<Strong> {
    match DICTIONARY.contents(dictionary) {
        Some((_, values)) if DICTIONARY.is_exactly(dictionary) => values.clone(),
        _ => keys(dictionary).iter().map(|key| member(object_in(dictionary, Some(key.0)))).collect(),
    }
}

fn new(class: &Class, values: &[Strong], keys: &[Strong]) -> Object {
    assert_eq!(values.len(), keys.len());
    // SAFETY: a dictionary gives these methods these types, and a `Strong` is an object pointer.
    autorelease(unsafe {
        let allocated: Object = send!(class, "alloc");
        send!(allocated?, "initWithObjects:forKeys:count:", values.as_ptr(), keys.as_ptr(), keys.len())
    })
}

extern "C-unwind" fn empty(class: &Class) -> Object {
    new(class, &[], &[])
}

extern "C-unwind" fn with_entry(class: &Class, _: CSel, value: Object, key: Object) -> Object {
    new(class, &[member(value)], &[member(key)])
}

/// # Safety
/// Each pointer is to `count` objects.
unsafe extern "C-unwind" fn with_entries(
    class: &Class,
    _: CSel,
    values: *const Object,
    keys: *const Object,
    count: usize,
) -> Object {
    // SAFETY: each points at that many.
    unsafe { new(class, &members_at(values, count), &members_at(keys, count)) }
}

variadic!(with_list, collect);

/// # Safety
/// The arguments are objects, ended by nil.
unsafe extern "C-unwind" fn collect(class: &Class, arguments: &mut VaList) -> Object {
    // SAFETY: the sender ends its objects with nil, and `member` throws if that comes in place of a key.
    let next = || unsafe { Some((Strong::retaining(arguments.next_object()?), member(arguments.next_object()))) };
    let (values, keys): (Vec<_>, Vec<_>) = iter::from_fn(next).unzip();
    new(class, &values, &keys)
}

/// # Safety
/// Each pointer is to `count` objects.
unsafe extern "C-unwind" fn init(
    this: Strong,
    _: CSel,
    values: *const Object,
    keys: *const Object,
    count: usize,
) -> Object {
    // SAFETY: each points at that many.
    DICTIONARY.fill(this, || unsafe { entries(&members_at(keys, count), members_at(values, count)) })
}

extern "C-unwind" fn count(this: &AnyObject) -> usize {
    stored_keys(this).len()
}

extern "C-unwind" fn object_for_key(this: &AnyObject, _: CSel, key: Object) -> Object {
    let (keys, values) = DICTIONARY.contents(this)?;
    Some(values[keys.index_of(key?)?].0)
}

extern "C-unwind" fn key_enumerator(this: &AnyObject) -> Object {
    enumerator_of(stored_keys(this))
}

extern "C-unwind" fn subscript(this: &AnyObject, _: CSel, key: Object) -> Object {
    object_in(this, key)
}

extern "C-unwind" fn all_keys(this: &AnyObject) -> Object {
    ARRAY.lend(keys(this).into())
}

extern "C-unwind" fn all_values(this: &AnyObject) -> Object {
    ARRAY.lend(values(this))
}

extern "C-unwind" fn value_enumerator(this: &AnyObject) -> Object {
    enumerator_of(values(this))
}

extern "C-unwind" fn enumerate(this: &AnyObject, _: CSel, state: &mut State) -> usize {
    state.give(|| keys(this))
}

extern "C-unwind" fn is_equal(this: &AnyObject, _: CSel, other: Object) -> bool {
    let Some(other) = other.filter(|other| DICTIONARY.is_kind(other)) else { return false };
    let has =
        |(key, value): (&Strong, Strong)| object_in(other, Some(key.0)).is_some_and(|own| are_equal(value.0, own));
    let own = keys(this);
    own.len() == keys(other).len() && own.iter().zip(values(this)).all(has)
}

/// A subclass may be mutable.
extern "C-unwind" fn copy(this: &'static AnyObject) -> Object {
    if DICTIONARY.is_exactly(this) { retain(Some(this)) } else { DICTIONARY.create(entries(&keys(this), values(this))) }
}

/// The keys are sorted if they are all strings.
extern "C-unwind" fn description(this: &AnyObject) -> Object {
    let keys = keys(this);
    let mut entries: Vec<_> = keys.iter().zip(values(this)).collect();
    if keys.iter().all(|key| key.0.is_kind_of(NSString::class())) {
        entries.sort_by_cached_key(|(key, _)| key.0.downcast_ref::<NSString>().map(String::from));
    }
    lines(["{", "}"], entries.iter().map(|(key, value)| format!("{} = {};", text_of(key.0), text_of(value.0))), "")
}

extern "C-unwind" fn value_for_key(this: &AnyObject, _: CSel, key: Object) -> Object {
    value_for_operator(this, key).unwrap_or_else(|| object_in(this, key))
}
