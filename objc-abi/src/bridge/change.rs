//! What an observer is told: an `NSKeyValueChange` in Rust, and a dictionary in Objective-C.

use std::ffi::c_void;

use objc_core::prelude::*;
use objc_core::{__abi, Imp, MembersChange, Phase, Signature, Value};

use super::collections::{dictionary, member_value, null, object_for, unpack};
use super::{NSRange, class, is_kind, owned};
use crate::c::{CSel, Object};
use crate::machine::trampoline;
use crate::send::{imp, send};

/// `NSKeyValueChangeSetting` and its kin.
const SETTING: u64 = 1;
const INSERTION: u64 = 2;
const REMOVAL: u64 = 3;
const REPLACEMENT: u64 = 4;

/// A value that has no form as an object is left out.
pub(crate) fn dictionary_of(change: &NSKeyValueChange) -> Option<Id<AnyObject>> {
    let kind = match change.members() {
        Some(MembersChange::Inserted { .. }) => INSERTION,
        Some(MembersChange::Removed { .. }) => REMOVAL,
        Some(MembersChange::Replaced { .. }) => REPLACEMENT,
        _ => SETTING,
    };
    let object = |value: &Value| if value.is_nil() { null() } else { object_for(value.clone()) };
    let indexes = change.members().filter(|_| kind != SETTING).map(MembersChange::indexes).and_then(|indexes| {
        let range = NSRange { location: indexes.start, length: indexes.len() };
        // SAFETY: the method takes a range and returns an object.
        unsafe { owned(send!(class("NSIndexSet")?, "indexSetWithIndexesInRange:", range)) }
    });
    let entries = [
        ("kind", Some(NSNumber::from_u64(kind).upcast())),
        ("old", change.old_value().and_then(object)),
        ("new", change.new_value().and_then(object)),
        ("indexes", indexes),
        ("notificationIsPrior", (change.phase() == Phase::Prior).then(|| NSNumber::from_bool(true).upcast())),
    ];
    dictionary(
        entries.into_iter().filter_map(|(key, value)| Some((NSString::from_str(key).upcast(), value?))).collect(),
    )
}

/// The reverse, if the object is a dictionary.
pub(crate) fn change_in(dictionary: &AnyObject) -> Option<Id<NSKeyValueChange>> {
    let dictionary = Some(dictionary).filter(|dictionary| is_kind(dictionary, "NSDictionary"))?;
    // SAFETY: `objectForKey:` takes and returns an object.
    let entry = |key: &str| -> Object { unsafe { send!(dictionary, "objectForKey:", &*NSString::from_str(key)) } };
    let kind = entry("kind").and_then(AnyObject::downcast_ref).map_or(SETTING, NSNumber::as_u64);
    let values = ["old", "new"].map(|key| {
        let members = (kind != SETTING).then(|| unpack(entry(key)?, member_value)).flatten();
        members.or_else(|| entry(key).map(|value| member_value(Some(value))))
    });
    let members = entry("indexes").and_then(range_in).and_then(|range| members_change(kind, range, &values));
    Some(__abi::key_value_change(values, entry("notificationIsPrior").is_some(), members))
}

/// The indexes of a set that has no gaps.
fn range_in(indexes: &AnyObject) -> Option<NSRange> {
    let indexes = Some(indexes).filter(|indexes| is_kind(indexes, "NSIndexSet"))?;
    // SAFETY: each takes nothing and returns an `NSUInteger`.
    let [location, last, length]: [usize; 3] =
        unsafe { [send!(indexes, "firstIndex"), send!(indexes, "lastIndex"), send!(indexes, "count")] };
    (length > 0 && last - location == length - 1).then_some(NSRange { location, length })
}

/// A member that the observer did not ask for is nil.
fn members_change(kind: u64, range: NSRange, values: &[Option<Value>; 2]) -> Option<MembersChange<Value>> {
    let [mut old, mut new] = values.clone().map(|members| match members {
        Some(Value::List(members)) => members,
        _ => vec![Value::Nil; range.length],
    });
    let index = range.location;
    match kind {
        INSERTION => Some(MembersChange::Inserted { index, members: new }),
        REMOVAL => Some(MembersChange::Removed { index, members: old }),
        REPLACEMENT if range.length == 1 => Some(MembersChange::Replaced { index, old: old.pop()?, new: new.pop()? }),
        _ => None,
    }
}

/// Whether the observer's method may be anything but Rust's own.
#[cfg(feature = "foundation")]
pub(crate) fn takes_dictionary(observer: &AnyObject) -> bool {
    std::iter::successors(Some(observer.isa()), |class| class.superclass()).any(__abi::is_objc_class)
        || !observer.is_kind_of(NSObject::class())
}

/// What Rust calls in place of an Objective-C method's function, so that an observer gets the dictionary that it
/// expects.
pub(crate) fn imp_for_rust_sender(imp: Imp, selector: Sel, signature: &Signature) -> Imp {
    let has_usual_types = matches!(signature.parameters(), [path, object, change, context]
        if path.is_object() && object.is_object() && change.is_object() && context.is::<*mut c_void>());
    if !(has_usual_types && selector == sel!(observeValueForKeyPath:ofObject:change:context:)) {
        return imp;
    }
    trampoline(imp as *const _, imp!(observe, [_, _, _, _, _, _]) as *const _, false)
}

/// # Safety
/// `imp` is an `observeValueForKeyPath:ofObject:change:context:` of `this`.
unsafe extern "C-unwind" fn observe(
    imp: unsafe extern "C-unwind" fn(Object, CSel, Object, Object, Option<&AnyObject>, *mut c_void),
    this: Object,
    path: Object,
    object: Object,
    change: Object,
    context: *mut c_void,
) {
    let selector = sel!(observeValueForKeyPath:ofObject:change:context:).into();
    let dictionary = change.and_then(AnyObject::downcast_ref).and_then(dictionary_of);
    // SAFETY: the method has these types.
    unsafe { imp(this, selector, path, object, dictionary.as_deref().or(change), context) }
}
