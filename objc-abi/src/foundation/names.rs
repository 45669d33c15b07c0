//! Classes, selectors and protocols by their names as strings.
#![allow(non_snake_case)]

use objc_core::prelude::*;

use super::lend;
use crate::c::{CSel, MaybeClass, Object};
use crate::reflection::class_named;

fn string(name: Option<&str>) -> Object {
    lend(NSString::from_str(name?))
}

pub(super) extern "C-unwind" fn NSStringFromClass(class: MaybeClass) -> Object {
    string(class.map(Class::name))
}

pub(super) extern "C-unwind" fn NSStringFromSelector(selector: CSel) -> Object {
    string(selector.get().map(Sel::name))
}

pub(super) extern "C-unwind" fn NSStringFromProtocol(protocol: Option<&Protocol>) -> Object {
    string(protocol.map(Protocol::name))
}

pub(super) extern "C-unwind" fn NSClassFromString(name: Object) -> MaybeClass {
    class_named(&name?.to_string())
}

pub(super) extern "C-unwind" fn NSSelectorFromString(name: Object) -> CSel {
    name.map_or(CSel::NULL, |name| Sel::register(&name.to_string()).into())
}

pub(super) extern "C-unwind" fn NSProtocolFromString(name: Object) -> Object {
    Some(Protocol::named(&name?.to_string()).ok()?)
}
