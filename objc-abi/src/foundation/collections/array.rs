//! `NSArray`. Its primitives are `count` and `objectAtIndex:`.

use std::borrow::Cow;

use objc_core::prelude::*;

use super::description::{lines, text_of};
use super::enumerator::{ENUMERATE, State, enumerator_of};
use super::members::*;
use crate::arc::{Strong, autorelease, retain};
use crate::c::{CSel, Object, give};
use crate::foundation::builtin::*;
use crate::foundation::coding::value_for_operator;
use crate::foundation::exception::{NSRangeException, throw_named};
use crate::foundation::format::describe;
use crate::foundation::lend;
use crate::foundation::values::NSNull;
use crate::foundation::variadic::{VaList, variadic};
use crate::send::{imp, send};

pub(super) const NOT_FOUND: usize = isize::MAX as usize;

builtin!(ARRAY: Vec<Strong> = "NSArray", methods);

fn methods(_: &Class) -> [Vec<Method>; 2] {
    let (for_index, for_objects) = (c"@24@0:8Q16", c"@32@0:8r^@16Q24");
    let instance = vec![
        (sel!(initWithObjects:count:), for_objects, imp!(init, 4)),
        (sel!(count), INTEGER, imp!(count, 1)),
        (sel!(objectAtIndex:), for_index, imp!(object_at_index, 3)),
        (sel!(objectAtIndexedSubscript:), for_index, imp!(subscript, 3)),
        (sel!(firstObject), OBJECT, imp!(first_object, 1)),
        (sel!(lastObject), OBJECT, imp!(last_object, 1)),
        (sel!(indexOfObject:), c"Q24@0:8@16", imp!(index_of, 3)),
        (sel!(containsObject:), BOOL_FOR_OBJECT, imp!(contains, 3)),
        (sel!(arrayByAddingObject:), OBJECT_FOR_OBJECT, imp!(adding_object, 3)),
        (sel!(arrayByAddingObjectsFromArray:), OBJECT_FOR_OBJECT, imp!(adding_array, 3)),
        (sel!(componentsJoinedByString:), OBJECT_FOR_OBJECT, imp!(joined, 3)),
        (sel!(objectEnumerator), OBJECT, imp!(enumerator, 1)),
        (sel!(countByEnumeratingWithState:objects:count:), ENUMERATE, imp!(enumerate, 3)),
        (sel!(isEqual:), BOOL_FOR_OBJECT, imp!(is_equal, 3)),
        (sel!(isEqualToArray:), BOOL_FOR_OBJECT, imp!(is_equal, 3)),
        (sel!(hash), INTEGER, imp!(count_of, 1)),
        (sel!(copyWithZone:), OBJECT_FOR_ZONE, imp!(copy, 1)),
        (sel!(description), OBJECT, imp!(description, 1)),
        (sel!(valueForKey:), OBJECT_FOR_OBJECT, imp!(value_for_key, 3)),
        (sel!(setValue:forKey:), c"v32@0:8@16@24", imp!(set_value_for_key, 4)),
        (sel!(addObserver:forKeyPath:options:context:), c"v48@0:8@16@24Q32^v40", imp!(refuse_observer, [_, _])),
    ];
    let class = vec![
        (sel!(array), OBJECT, imp!(empty, 1)),
        (sel!(arrayWithObject:), OBJECT_FOR_OBJECT, imp!(with_object, 3)),
        (sel!(arrayWithObjects:), OBJECT_FOR_OBJECT, with_list),
        (sel!(arrayWithObjects:count:), for_objects, imp!(with_objects, 4)),
        (sel!(arrayWithArray:), OBJECT_FOR_OBJECT, imp!(with_array, 3)),
    ];
    [instance, class]
}

fn stored(this: &AnyObject) -> &[Strong] {
    ARRAY.contents(this).map_or(&[], Vec::as_slice)
}

fn send_count(array: &AnyObject) -> usize {
    // SAFETY: it is an array.
    unsafe { count_of(ARRAY.require(array)) }
}

fn send_object_at_index(array: &AnyObject, index: usize) -> Object {
    // SAFETY: an array's `objectAtIndex:` takes an index and returns an object.
    unsafe { send!(ARRAY.require(array), "objectAtIndex:", index) }
}

/// Nil has none.
pub(super) fn members(array: Option<&AnyObject>) -> Cow<'_, [Strong]> {
    match array {
        Some(array) if ARRAY.is_exactly(array) => stored(array).into(),
        Some(array) => (0..send_count(array)).map(|index| member(send_object_at_index(array, index))).collect(),
        None => Cow::default(),
    }
}

/// What a class method of an array or set returns.
pub(super) fn new_with_objects(class: &Class, members: &[Strong]) -> Object {
    // SAFETY: both classes give these methods these types, and a `Strong` is an object pointer.
    autorelease(unsafe {
        let allocated: Object = send!(class, "alloc");
        send!(allocated?, "initWithObjects:count:", members.as_ptr(), members.len())
    })
}

pub(super) extern "C-unwind" fn empty(class: &Class) -> Object {
    new_with_objects(class, &[])
}

pub(super) extern "C-unwind" fn with_object(class: &Class, _: CSel, object: Object) -> Object {
    new_with_objects(class, &[member(object)])
}

pub(super) extern "C-unwind" fn with_array(class: &Class, _: CSel, array: Object) -> Object {
    new_with_objects(class, &members(array))
}

/// # Safety
/// `objects` points at `count` objects.
pub(super) unsafe extern "C-unwind" fn with_objects(
    class: &Class,
    _: CSel,
    objects: *const Object,
    count: usize,
) -> Object {
    // SAFETY: it points at that many.
    let members = unsafe { members_at(objects, count) };
    if class == ARRAY.class() { ARRAY.lend(members) } else { new_with_objects(class, &members) }
}

variadic!(pub(super) with_list, collect);

/// # Safety
/// The arguments are objects, ended by nil.
unsafe extern "C-unwind" fn collect(class: &Class, arguments: &mut VaList) -> Object {
    // SAFETY: the sender ends its objects with nil.
    new_with_objects(class, &unsafe { members_in(arguments) })
}

/// # Safety
/// `objects` points at `count` objects.
unsafe extern "C-unwind" fn init(this: Strong, _: CSel, objects: *const Object, count: usize) -> Object {
    // SAFETY: it points at that many.
    ARRAY.fill(this, || unsafe { members_at(objects, count) })
}

extern "C-unwind" fn count(this: &AnyObject) -> usize {
    stored(this).len()
}

extern "C-unwind" fn object_at_index(this: &AnyObject, _: CSel, index: usize) -> &'static AnyObject {
    let (members, count) = (stored(this), count(this));
    let refuse = || throw_named(NSRangeException, &format!("index {index} is out of range for an array of {count}"));
    members.get(index).map_or_else(refuse, |member| member.0)
}

extern "C-unwind" fn subscript(this: &AnyObject, _: CSel, index: usize) -> Object {
    send_object_at_index(this, index)
}

extern "C-unwind" fn first_object(this: &AnyObject) -> Object {
    (send_count(this) > 0).then(|| send_object_at_index(this, 0))?
}

extern "C-unwind" fn last_object(this: &AnyObject) -> Object {
    send_object_at_index(this, send_count(this).checked_sub(1)?)
}

extern "C-unwind" fn index_of(this: Object, _: CSel, object: Object) -> usize {
    let index = object.and_then(|object| members(this).iter().position(|member| are_equal(object, member.0)));
    index.unwrap_or(NOT_FOUND)
}

extern "C-unwind" fn contains(this: Object, selector: CSel, object: Object) -> bool {
    index_of(this, selector, object) != NOT_FOUND
}

extern "C-unwind" fn adding_object(this: Object, _: CSel, object: Object) -> Object {
    ARRAY.lend([&*members(this), &[member(object)]].concat())
}

extern "C-unwind" fn adding_array(this: Object, _: CSel, other: Object) -> Object {
    ARRAY.lend([members(this), members(other)].concat())
}

extern "C-unwind" fn joined(this: Object, _: CSel, separator: Object) -> Object {
    let parts: Vec<_> = members(this).iter().map(|member| describe(member.0).unwrap_or_default()).collect();
    lend(Id::<NSString>::from(parts.join(&separator.and_then(describe).unwrap_or_default())))
}

extern "C-unwind" fn enumerator(this: Object) -> Object {
    enumerator_of(members(this))
}

extern "C-unwind" fn enumerate(this: Object, _: CSel, state: &mut State) -> usize {
    state.give(|| members(this))
}

extern "C-unwind" fn is_equal(this: Object, _: CSel, other: Object) -> bool {
    other.is_some_and(|other| ARRAY.is_kind(other)) && {
        let (own, other) = (members(this), members(other));
        own.len() == other.len() && own.iter().zip(&*other).all(|(own, other)| are_equal(own.0, other.0))
    }
}

/// A subclass may be mutable.
extern "C-unwind" fn copy(this: Object) -> Object {
    if ARRAY.is_exactly(this?) { retain(this) } else { ARRAY.create(members(this).into()) }
}

extern "C-unwind" fn description(this: Object) -> Object {
    lines(["(", ")"], members(this).iter().map(|member| text_of(member.0)), ",")
}

extern "C-unwind" fn value_for_key(this: &'static AnyObject, _: CSel, key: Object) -> Object {
    value_for_operator(this, key).unwrap_or_else(|| {
        let or_null = |value: Option<Strong>| value.unwrap_or_else(|| Strong(give(NSNull::null())));
        ARRAY.lend(values_for_key(&members(Some(this)), key).map(or_null).collect())
    })
}

extern "C-unwind" fn set_value_for_key(this: Object, _: CSel, value: Object, key: Object) {
    set_values_for_key(&members(this), value, key);
}
