//! Key-value coding. The Foundation calls an accessor as C would, so those whose types C lacks are left to Rust's.

use objc_core::prelude::*;
use objc_core::{__abi, Value};

use super::adapters::{Adapted, call_adapted};
use super::class;
use super::values::owned;
use crate::arc::autorelease;
use crate::c::{Object, give};
use crate::failure::OrRaise;
use crate::send::send;

/// The key's text, if the class has an ancestor from Rust and so may have such an accessor.
fn key_text(class: &'static Class, key: Object) -> Option<String> {
    std::iter::successors(Some(class), |class| class.superclass()).find(|class| !__abi::is_objc_class(class))?;
    Some(key?.downcast_ref::<NSString>()?.into())
}

/// The first of these methods that the class has, if C cannot call it.
fn only_for_rust(class: &'static Class, names: impl IntoIterator<Item = String>) -> Option<Sel> {
    let method = names.into_iter().find_map(|name| class.instance_method(Sel::lookup(&name)?))?;
    let is_rusts = __abi::objc_types(method.handle()).is_none() && !__abi::is_callable_from_c(method.signature());
    is_rusts.then(|| method.selector())
}

/// The key's text and setter, if C cannot call that.
pub(super) fn setter_only_for_rust(class: &'static Class, key: Object) -> Option<(String, Sel)> {
    let key = key_text(class, key)?;
    let chosen = class.property(&key).and_then(|property| property.setter()).map(|setter| setter.name().into());
    let usual = ["set", "_set"].map(|prefix| format!("{prefix}{}:", __abi::capitalized(&key)));
    only_for_rust(class, usual.into_iter().chain(chosen)).map(|setter| (key, setter))
}

/// # Safety
/// `root` is the Foundation's `valueForKey:`.
pub(super) unsafe extern "C-unwind" fn value_for_key(root: &Adapted, this: &AnyObject, key: Object) -> Object {
    let is_rusts = |key: &String| {
        let (class, stem) = (this.isa(), __abi::capitalized(key));
        let chosen = class.property(key).map(|property| property.getter().name().into());
        let usual = [format!("get{stem}"), key.clone(), format!("is{stem}"), format!("_{key}")];
        only_for_rust(class, usual.into_iter().chain(chosen)).is_some()
    };
    match key_text(this.isa(), key).filter(is_rusts) {
        Some(key) => autorelease(object_for(this.value_for_key(&*key).or_raise()).map(give)),
        // SAFETY: the method takes a key and returns an object.
        None => unsafe { call_adapted!(root, this, key) },
    }
}

/// # Safety
/// `root` is the Foundation's `setValue:forKey:`.
pub(super) unsafe extern "C-unwind" fn set_value_for_key(root: &Adapted, this: &AnyObject, value: Object, key: Object) {
    let class = this.isa();
    let has_validator =
        |key: &String| only_for_rust(class, [format!("validateValueFor{}:", __abi::capitalized(key))]).is_some();
    match setter_only_for_rust(class, key).map(|(key, _)| key).or_else(|| key_text(class, key).filter(has_validator)) {
        Some(key) => this.set_value_for_key(&*key, value_for(value)).or_raise(),
        // SAFETY: the method takes a value and a key.
        None => unsafe { call_adapted!(root, this, value, key) },
    }
}

fn null() -> Option<Id<AnyObject>> {
    // SAFETY: `null` takes nothing and returns an object.
    unsafe { owned(send!(class("NSNull")?, "null")) }
}

/// One of the Foundation's collections. `selector` takes a C array and a count.
pub(super) fn collection(name: &str, selector: Sel, members: &[Id<AnyObject>]) -> Option<Id<AnyObject>> {
    type Make = unsafe extern "C-unwind" fn(&Class, crate::c::CSel, *const Id<AnyObject>, usize) -> Object;
    let (class, selector) = (class(name)?, selector.into());
    // SAFETY: the method has these types, and an `Id` is an object pointer.
    unsafe {
        let make = std::mem::transmute::<objc_core::Imp, Make>(crate::send::imp_for(class, selector));
        owned(make(class, selector, members.as_ptr(), members.len()))
    }
}

/// A Rust value as the Foundation would have it. One that has no such form is nil.
fn object_for(value: Value) -> Option<Id<AnyObject>> {
    let objects = |values: Vec<Value>| {
        values.into_iter().map(|value| object_for(value).or_else(null)).collect::<Option<Vec<_>>>()
    };
    match value {
        Value::List(items) => collection("NSArray", sel!(arrayWithObjects:count:), &objects(items)?),
        Value::Map(entries) => {
            let (keys, values) = entries.into_iter().unzip();
            let (class, keys, values) = (class("NSDictionary")?, objects(keys)?, objects(values)?);
            // SAFETY: the method takes two C arrays of objects and their count, and an `Id` is an object pointer.
            unsafe {
                owned(send!(class, "dictionaryWithObjects:forKeys:count:", values.as_ptr(), keys.as_ptr(), keys.len()))
            }
        }
        Value::Record(record) => object_for(record.into_plain()),
        other => other.into_rust().ok()?,
    }
}

/// The reverse.
pub(super) fn value_for(object: Object) -> Value {
    let is = |name| object.zip(class(name)).is_some_and(|(object, class)| object.is_kind_of(class));
    // SAFETY: Foundation gives these methods these types.
    unsafe {
        let members = |array: Object| {
            array.into_iter().flat_map(|array| {
                let count: usize = send!(array, "count");
                (0..count).map(move |index| -> Object { send!(array, "objectAtIndex:", index) })
            })
        };
        match object {
            _ if is("NSNull") => Value::Nil,
            Some(array) if is("NSArray") => Value::List(members(Some(array)).map(value_for).collect()),
            Some(set) if is("NSSet") => value_for(send!(set, "allObjects")),
            Some(dictionary) if is("NSDictionary") => {
                let entry = |key: Object| (value_for(key), value_for(send!(dictionary, "objectForKey:", key)));
                Value::Map(members(send!(dictionary, "allKeys")).map(entry).collect())
            }
            _ => Value::new(owned(object)),
        }
    }
}
