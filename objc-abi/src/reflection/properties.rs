//! Properties, which are `objc-core`'s own records.

use std::ffi::{c_char, c_uint};
use std::{ptr, slice};

use objc_core::{__abi, Class, Property};

use crate::c::{Count, MaybeClass, Text, copy_list, copy_text};
use crate::failure::warn;
use crate::names::intern;

pub(super) type MaybeProperty = Option<&'static Property>;

/// `objc_property_attribute_t`.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Attribute<'a> {
    name: Text<'a>,
    value: Text<'a>,
}

/// An attribute string, in the given order.
///
/// # Safety
/// `attributes` is null or has `count` items.
pub(super) unsafe fn attribute_string(attributes: *const Attribute, count: c_uint) -> String {
    if attributes.is_null() {
        return String::new();
    }
    // SAFETY: the pointer is not null, and so has `count` items.
    let attributes = unsafe { slice::from_raw_parts(attributes, count as usize) };
    let write = |attribute: &Attribute| {
        let (name, value) = (attribute.name.to_str()?, attribute.value.to_str()?);
        Some(if name.chars().count() > 1 { format!("\"{name}\"{value}") } else { format!("{name}{value}") })
    };
    attributes.iter().filter_map(write).collect::<Vec<_>>().join(",")
}

#[unsafe(no_mangle)]
extern "C" fn class_getProperty(class: MaybeClass, name: Text) -> MaybeProperty {
    class?.property(&name.to_str()?)
}

#[unsafe(no_mangle)]
extern "C" fn class_copyPropertyList(class: MaybeClass, count: Count<'_>) -> *mut &'static Property {
    copy_list(&class.map(Class::properties).unwrap_or_default(), count)
}

/// # Safety
/// `attributes` is null or has `count` items.
#[unsafe(no_mangle)]
unsafe extern "C" fn class_addProperty(
    class: MaybeClass,
    name: Text,
    attributes: *const Attribute,
    count: c_uint,
) -> bool {
    // SAFETY: `attributes` is null or has `count` items.
    let attributes = unsafe { attribute_string(attributes, count) };
    class.zip(name.to_str()).is_some_and(|(class, name)| class.add_property_record(&name, &attributes).is_ok())
}

/// # Safety
/// `attributes` is null or has `count` items.
#[unsafe(no_mangle)]
unsafe extern "C" fn class_replaceProperty(class: MaybeClass, name: Text, attributes: *const Attribute, count: c_uint) {
    // SAFETY: `attributes` is null or has `count` items.
    let attributes = unsafe { attribute_string(attributes, count) };
    if let Some((class, name)) = class.zip(name.to_str())
        && let Err(error) = class.replace_property_record(&name, &attributes)
    {
        warn(error);
    }
}

#[unsafe(no_mangle)]
extern "C" fn property_getName(property: MaybeProperty) -> Text<'static> {
    property.map(|property| intern(property.name())).into()
}

#[unsafe(no_mangle)]
extern "C" fn property_getAttributes(property: MaybeProperty) -> Text<'static> {
    property.map(|property| intern(property.attributes())).into()
}

#[unsafe(no_mangle)]
extern "C" fn property_copyAttributeList(property: MaybeProperty, count: Count<'_>) -> *mut Attribute<'static> {
    let parts = property.into_iter().flat_map(__abi::property_attributes);
    let list: Vec<_> =
        parts.map(|(name, value)| Attribute { name: intern(name).into(), value: intern(value).into() }).collect();
    copy_list(&list, count)
}

#[unsafe(no_mangle)]
extern "C" fn property_copyAttributeValue(property: MaybeProperty, name: Text) -> *mut c_char {
    property
        .zip(name.to_str())
        .and_then(|(property, name)| property.attribute(&name))
        .map_or(ptr::null_mut(), copy_text)
}
