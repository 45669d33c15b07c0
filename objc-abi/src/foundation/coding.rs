//! Key-value coding, as Objective-C calls it.

use objc_core::__abi;
use objc_core::prelude::*;

use super::collections::{ARRAY, SET};
use super::exception::{throw_invalid_argument, throw_named};
use super::keys::{NSUndefinedKeyException, OBJECTIVE_C, key_text, throw_key_error};
use super::lend;
use crate::arc::off_the_stack;
use crate::c::{CSel, Object};
use crate::send::{imp, send, substitute};

#[objc_category(KeyedIvars)]
impl NSObject {
    #[objc_method]
    fn access_instance_variables_directly() -> bool {
        true
    }
}

pub(super) fn start() {
    let root = NSObject::class();
    substitute(root, sel!(valueForKey:), imp!(value_for_key, 3));
    substitute(root, sel!(valueForKeyPath:), imp!(value_for_path, 3));
    substitute(root, sel!(setValue:forKey:), imp!(set_value_for_key, 4));
    substitute(root, sel!(setValue:forKeyPath:), imp!(set_value_for_path, 4));
    substitute(root, sel!(valueForUndefinedKey:), imp!(value_for_undefined_key, 3));
    substitute(root, sel!(setValue:forUndefinedKey:), imp!(set_value_for_undefined_key, 4));
    substitute(root, sel!(setNilValueForKey:), imp!(set_nil_value, 3));
}

extern "C-unwind" fn value_for_key(this: &AnyObject, _: CSel, key: Object) -> Object {
    lend(OBJECTIVE_C.value_for_key(this, &key_text(key)).unwrap_or_else(|error| throw_key_error(error))?)
}

extern "C-unwind" fn value_for_path(this: &AnyObject, _: CSel, path: Object) -> Object {
    let path = path_text(path);
    // An operator applies to what comes before it, which here is the collection itself.
    let is_operation = path.starts_with('@') && path.contains('.') && (ARRAY.is_kind(this) || SET.is_kind(this));
    lend(follow(this, &if is_operation { format!("@self.{path}") } else { path })?)
}

/// A collection's answer for a key that starts with `@`, which names one of its own; `None` for any other key.
pub(super) fn value_for_operator(this: &AnyObject, key: Object) -> Option<Object> {
    let key = key?.downcast_ref::<NSString>()?.with_str(|key| key.strip_prefix('@').map(String::from))?;
    Some(OBJECTIVE_C.value_for_key(this, &key).unwrap_or_else(|error| throw_key_error(error)).and_then(lend))
}

extern "C-unwind" fn set_value_for_key(this: &AnyObject, _: CSel, value: Object, key: Object) {
    let key = key_text(key);
    if let Some(dying) = value.filter(|value| value.retain_count() == Some(0)) {
        let class = dying.class();
        throw_invalid_argument(&format!("cannot set `{key}` to an instance of {class} that is being deallocated"));
    }
    OBJECTIVE_C.set_value_for_key(this, &key, off_the_stack(value)).unwrap_or_else(|error| throw_key_error(error));
}

/// The last key is set by a message, which its object may override.
extern "C-unwind" fn set_value_for_path(this: &AnyObject, _: CSel, value: Object, path: Object) {
    let path = path_text(path);
    // SAFETY: `setValue:forKey:` takes an object and a string, and returns nothing.
    let set = |object: &AnyObject, key| unsafe { send!(object, "setValue:forKey:", value, &*NSString::from_str(key)) };
    match path.rsplit_once('.') {
        Some((links, key)) => follow(this, links).map_or((), |object| set(&object, key)),
        None => set(this, &path),
    }
}

fn path_text(path: Object) -> String {
    let path = key_text(path);
    __abi::require_valid_path(&path).unwrap_or_else(|error| throw_key_error(error));
    path
}

fn follow(this: &AnyObject, path: &str) -> Option<Id<AnyObject>> {
    let value = OBJECTIVE_C.value_for_path(this, path).and_then(|value| OBJECTIVE_C.convert(value));
    value.unwrap_or_else(|error| throw_key_error(error))
}

extern "C-unwind" fn value_for_undefined_key(this: &AnyObject, _: CSel, key: Object) {
    let reason = format!("{} is not key value coding-compliant for the key `{}`", this.class(), key_text(key));
    throw_named(NSUndefinedKeyException, &reason)
}

extern "C-unwind" fn set_value_for_undefined_key(this: &AnyObject, selector: CSel, _: Object, key: Object) {
    value_for_undefined_key(this, selector, key)
}

extern "C-unwind" fn set_nil_value(this: &AnyObject, _: CSel, key: Object) {
    throw_invalid_argument(&format!("`{}` of an instance of {} cannot be nil", key_text(key), this.class()))
}
