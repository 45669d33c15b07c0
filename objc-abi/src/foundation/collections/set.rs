//! `NSSet`. Its primitives are `count`, `member:` and `objectEnumerator`.

use std::borrow::Cow;

use objc_core::prelude::*;

use super::array::{self, ARRAY};
use super::description::{lines, text_of};
use super::enumerator::{ENUMERATE, State, drain, enumerator_of};
use super::members::*;
use crate::arc::{Strong, autorelease, retain};
use crate::c::{CSel, Object};
use crate::foundation::builtin::*;
use crate::foundation::coding::value_for_operator;
use crate::send::{imp, send};

builtin!(SET: Distinct = "NSSet", methods);

fn methods(_: &Class) -> [Vec<Method>; 2] {
    let for_objects = c"@32@0:8r^@16Q24";
    let instance = vec![
        (sel!(initWithObjects:count:), for_objects, imp!(init, 4)),
        (sel!(count), INTEGER, imp!(count, 1)),
        (sel!(member:), OBJECT_FOR_OBJECT, imp!(equal_member, 3)),
        (sel!(objectEnumerator), OBJECT, imp!(enumerator, 1)),
        (sel!(containsObject:), BOOL_FOR_OBJECT, imp!(contains, 3)),
        (sel!(allObjects), OBJECT, imp!(all_objects, 1)),
        (sel!(anyObject), OBJECT, imp!(any_object, 1)),
        (sel!(setByAddingObject:), OBJECT_FOR_OBJECT, imp!(adding_object, 3)),
        (sel!(setByAddingObjectsFromSet:), OBJECT_FOR_OBJECT, imp!(adding_set, 3)),
        (sel!(setByAddingObjectsFromArray:), OBJECT_FOR_OBJECT, imp!(adding_array, 3)),
        (sel!(countByEnumeratingWithState:objects:count:), ENUMERATE, imp!(enumerate, 3)),
        (sel!(isEqual:), BOOL_FOR_OBJECT, imp!(is_equal, 3)),
        (sel!(isEqualToSet:), BOOL_FOR_OBJECT, imp!(is_equal, 3)),
        (sel!(hash), INTEGER, imp!(count_of, 1)),
        (sel!(copyWithZone:), OBJECT_FOR_ZONE, imp!(copy, 1)),
        (sel!(description), OBJECT, imp!(description, 1)),
        (sel!(valueForKey:), OBJECT_FOR_OBJECT, imp!(value_for_key, 3)),
        (sel!(setValue:forKey:), c"v32@0:8@16@24", imp!(set_value_for_key, 4)),
        (sel!(addObserver:forKeyPath:options:context:), c"v48@0:8@16@24Q32^v40", imp!(refuse_observer, [_, _])),
    ];
    let class = vec![
        (sel!(set), OBJECT, imp!(array::empty, 1)),
        (sel!(setWithObject:), OBJECT_FOR_OBJECT, imp!(array::with_object, 3)),
        (sel!(setWithObjects:), OBJECT_FOR_OBJECT, array::with_list),
        (sel!(setWithObjects:count:), for_objects, imp!(array::with_objects, 4)),
        (sel!(setWithArray:), OBJECT_FOR_OBJECT, imp!(array::with_array, 3)),
    ];
    [instance, class]
}

fn stored(this: &AnyObject) -> &[Strong] {
    SET.contents(this).map_or(&[], Distinct::objects)
}

/// Nil has none.
fn members(set: Option<&AnyObject>) -> Cow<'_, [Strong]> {
    match set {
        Some(set) if SET.is_exactly(set) => stored(set).into(),
        // SAFETY: a set's `objectEnumerator` takes nothing and returns an object.
        Some(set) => drain(unsafe { send!(SET.require(set), "objectEnumerator") }).into(),
        None => Cow::default(),
    }
}

fn union(this: Object, others: &[Strong]) -> Distinct {
    members(this).iter().chain(others).cloned().collect()
}

/// # Safety
/// `objects` points at `count` objects.
unsafe extern "C-unwind" fn init(this: Strong, _: CSel, objects: *const Object, count: usize) -> Object {
    // SAFETY: it points at that many.
    SET.fill(this, || unsafe { members_at(objects, count) }.into_iter().collect())
}

extern "C-unwind" fn count(this: &AnyObject) -> usize {
    stored(this).len()
}

extern "C-unwind" fn equal_member(this: &AnyObject, _: CSel, object: Object) -> Object {
    let members = SET.contents(this)?;
    Some(members.objects()[members.index_of(object?)?].0)
}

extern "C-unwind" fn enumerator(this: &AnyObject) -> Object {
    enumerator_of(stored(this))
}

extern "C-unwind" fn contains(this: &AnyObject, _: CSel, object: Object) -> bool {
    // SAFETY: a set's `member:` takes and returns an object.
    object.and_then(|object| -> Object { unsafe { send!(SET.require(this), "member:", object) } }).is_some()
}

extern "C-unwind" fn all_objects(this: Object) -> Object {
    ARRAY.lend(members(this).into())
}

extern "C-unwind" fn any_object(this: Object) -> Object {
    autorelease(retain(Some(members(this).first()?.0)))
}

extern "C-unwind" fn adding_object(this: Object, _: CSel, object: Object) -> Object {
    SET.lend(union(this, &[member(object)]))
}

extern "C-unwind" fn adding_set(this: Object, _: CSel, other: Object) -> Object {
    SET.lend(union(this, &members(other)))
}

extern "C-unwind" fn adding_array(this: Object, _: CSel, other: Object) -> Object {
    SET.lend(union(this, &array::members(other)))
}

extern "C-unwind" fn enumerate(this: Object, _: CSel, state: &mut State) -> usize {
    state.give(|| members(this))
}

extern "C-unwind" fn is_equal(this: &AnyObject, selector: CSel, other: Object) -> bool {
    other.is_some_and(|other| SET.is_kind(other)) && {
        let others = members(other);
        members(Some(this)).len() == others.len() && others.iter().all(|other| contains(this, selector, Some(other.0)))
    }
}

/// A subclass may be mutable.
extern "C-unwind" fn copy(this: Object) -> Object {
    if SET.is_exactly(this?) { retain(this) } else { SET.create(union(this, &[])) }
}

extern "C-unwind" fn description(this: Object) -> Object {
    lines(["{(", ")}"], members(this).iter().map(|member| text_of(member.0)), ",")
}

extern "C-unwind" fn value_for_key(this: &'static AnyObject, _: CSel, key: Object) -> Object {
    value_for_operator(this, key)
        .unwrap_or_else(|| SET.lend(values_for_key(&members(Some(this)), key).flatten().collect()))
}

extern "C-unwind" fn set_value_for_key(this: Object, _: CSel, value: Object, key: Object) {
    set_values_for_key(&members(this), value, key);
}
