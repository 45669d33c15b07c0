//! Key-value coding. The Foundation calls an accessor as C would, so those whose types C lacks are left to Rust's.

use objc_core::__abi;
use objc_core::prelude::*;

use super::adapters::{Adapted, call_adapted};
use crate::arc::autorelease;
use crate::bridge::{object_for, value_for};
use crate::c::{Object, give};
use crate::failure::OrRaise;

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
