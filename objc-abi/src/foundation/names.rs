//! Classes, selectors and protocols by their names as strings.

use objc_core::prelude::*;

use super::lend;
use crate::c::{CSel, MaybeClass, Object};
use crate::reflection::class_named;

fn string(name: Option<&str>) -> Object {
    lend(NSString::from_str(name?))
}

#[unsafe(no_mangle)]
extern "C-unwind" fn NSStringFromClass(class: MaybeClass) -> Object {
    string(class.map(Class::name))
}

#[unsafe(no_mangle)]
extern "C-unwind" fn NSStringFromSelector(selector: CSel) -> Object {
    string(selector.get().map(Sel::name))
}

#[unsafe(no_mangle)]
extern "C-unwind" fn NSStringFromProtocol(protocol: Option<&Protocol>) -> Object {
    string(protocol.map(Protocol::name))
}

#[unsafe(no_mangle)]
extern "C-unwind" fn NSClassFromString(name: Object) -> MaybeClass {
    class_named(&name?.to_string())
}

#[unsafe(no_mangle)]
extern "C-unwind" fn NSSelectorFromString(name: Object) -> CSel {
    name.map_or(CSel::NULL, |name| Sel::register(&name.to_string()).into())
}

#[unsafe(no_mangle)]
extern "C-unwind" fn NSProtocolFromString(name: Object) -> Object {
    Some(Protocol::named(&name?.to_string()).ok()?)
}
