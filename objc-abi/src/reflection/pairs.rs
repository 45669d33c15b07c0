//! Making and retiring classes at run time.

use std::alloc::Layout;

use objc_core::__abi::{self, ClassSpace, Origin, is_under_construction};
use objc_core::{Class, Imp};

use super::classes::class_getImageName;
use super::ivars::{add_ivar, free_ivars};
use super::methods::{class_addMethod, class_replaceMethod, free_methods};

use crate::c::{CSel, MaybeClass, Object, Text};
use crate::failure::{OrRaise, warn};
use crate::names;

/// Marks the classes that hold the methods of one object.
#[derive(Default)]
struct OfOneObject;

fn build(superclass: MaybeClass, name: &'static str, extra_bytes: usize, origin: Origin) -> MaybeClass {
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
    if class_getImageName(Some(class)).get().is_some() {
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

/// A class that only this object has, made on first use. It has its superclass's name, under which it is not found.
fn class_of_one_object(object: Object) -> MaybeClass {
    let object = object.filter(|object| object.retain_count().is_some())?;
    // Two threads must not each make a class for one object, which would lose the first one's method.
    object.synchronized(|| {
        let class = object.class();
        if __abi::existing_attachment::<OfOneObject>(class).is_some() {
            return Some(class);
        }
        let own = build(Some(class), class.name(), 0, Origin::OneObject)?;
        __abi::attachment::<OfOneObject>(own);
        __abi::initialize(own).or_raise();
        // SAFETY: the object has a header, so it is no tagged pointer; and `own` adds no ivars to its class.
        unsafe { __abi::force_class(object, own) };
        Some(own)
    })
}

/// # Safety
/// As for [`class_addMethod`].
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn object_addMethod_np(object: Object, selector: CSel, imp: Option<Imp>, types: Text) -> bool {
    // SAFETY: `imp` has the encoded types, and is as safe to call as any method that it overrides.
    unsafe { class_addMethod(class_of_one_object(object), selector, imp, types) }
}

/// # Safety
/// As for [`class_replaceMethod`].
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn object_replaceMethod_np(
    object: Object,
    selector: CSel,
    imp: Option<Imp>,
    types: Text,
) -> Option<Imp> {
    // SAFETY: `imp` has the method's types, and is as safe to call as the method that it replaces or overrides.
    unsafe { class_replaceMethod(class_of_one_object(object), selector, imp, types) }
}
