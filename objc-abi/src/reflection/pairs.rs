//! Making and retiring classes at run time.

use std::alloc::Layout;

use objc_core::__abi::{self, ClassSpace, Origin, is_under_construction};
use objc_core::Class;

use super::class_hooks::image_of;
use super::ivars::{add_ivar, copy_ivars, free_ivars};
use super::methods::{copy_methods, free_methods};
use crate::c::{MaybeClass, Text};
use crate::failure::warn;
use crate::names;

pub(crate) fn build(superclass: MaybeClass, name: &'static str, extra_bytes: usize, origin: Origin) -> MaybeClass {
    // SAFETY: `calloc` takes any size.
    let allocate =
        || Some(unsafe { libc::calloc(1, size_of::<ClassSpace>().checked_add(extra_bytes)?) }.cast::<Class>());
    let places = [allocate().filter(|place| !place.is_null())?, allocate().filter(|place| !place.is_null())?];
    // SAFETY: both places are new, have the room of a `ClassSpace`, and are never freed.
    Some(unsafe { __abi::build_objc_class(places, name, superclass, origin) })
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_allocateClassPair(superclass: MaybeClass, name: Text, extra_bytes: usize) -> MaybeClass {
    let name = name.to_str().filter(|name| Class::named(name).is_err())?;
    if superclass.is_some_and(|superclass| superclass.is_metaclass() || is_under_construction(superclass)) {
        return None;
    }
    build(superclass, names::keep(name.into_owned().into()), extra_bytes, Origin::Pair)
}

#[unsafe(no_mangle)]
extern "C" fn class_addIvar(class: MaybeClass, name: Text, size: usize, log2_align: u8, types: Text) -> bool {
    let layout = 1_usize.checked_shl(log2_align.into()).and_then(|align| Layout::from_size_align(size, align).ok());
    let Some((class, layout)) = class.filter(|class| is_under_construction(class)).zip(layout) else { return false };
    // SAFETY: the class is unregistered.
    unsafe { add_ivar(class, name.get().unwrap_or_default(), types.get().unwrap_or_default(), layout) }.is_some()
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_registerClassPair(class: MaybeClass) {
    match class {
        Some(class) if is_under_construction(class) => {
            // SAFETY: the class came from `build`, and `class_addIvar` refuses it from here on.
            unsafe { __abi::register_objc_class(class) }.unwrap_or_else(warn);
        }
        Some(class) => warn(format_args!("{class} is registered already")),
        None => {}
    }
}

/// # Safety
/// No `Method` or `Ivar` that the class or its metaclass has of its own is used again.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn objc_disposeClassPair(class: MaybeClass) {
    let Some(class) = class else { return };
    if image_of(class).get().is_some() {
        return warn(format_args!("cannot dispose of {class}: it was not made at run time"));
    }
    if __abi::dispose_class(class).map_err(warn).is_ok() {
        for class in [class, class.isa()] {
            // SAFETY: a class that is in no image was made at run time, and its records are not used again.
            unsafe {
                free_ivars(class);
                free_methods(class);
            }
        }
    }
}

/// A registered sibling of an Objective-C class, with the same ivars, methods, protocols and properties.
#[unsafe(no_mangle)]
extern "C-unwind" fn objc_duplicateClass(original: MaybeClass, name: Text, extra_bytes: usize) -> MaybeClass {
    let original = original?;
    if !__abi::is_objc_class(original) || is_under_construction(original) {
        warn(format_args!("cannot duplicate {original}: it is not a registered Objective-C class"));
        return None;
    }
    let copy = objc_allocateClassPair(original.superclass(), name, extra_bytes)?;
    // SAFETY: the copy is new, and has the original's ivars before it gets the methods.
    unsafe {
        if __abi::share_instance_layout(original, copy).is_none() {
            warn(format_args!("cannot duplicate {original}: Rust has a type for it"));
            objc_disposeClassPair(Some(copy));
            return None;
        }
        copy_ivars(original, copy);
        for (from, to) in [(original, copy), (original.isa(), copy.isa())] {
            copy_methods(from, to);
            for property in from.properties() {
                __abi::define_property(Some(to), property.name(), property.attributes());
            }
        }
    }
    for protocol in original.protocols() {
        copy.add_protocol(protocol);
    }
    objc_registerClassPair(Some(copy));
    Some(copy)
}
