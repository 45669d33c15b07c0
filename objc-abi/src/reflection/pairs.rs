//! Making and retiring classes at run time.

use std::alloc::Layout;

use objc_core::__abi::{self, ClassSpace, Flags};
use objc_core::{AnyObject, Class};

use super::ivars::{IvarRecord, add_ivar, own_ivars};
use crate::arc::remove_associations;
use crate::c::{MaybeClass, Object, Text};
use crate::failure::warn;

/// Marks the classes that hold the methods of one object.
#[derive(Default)]
struct OfOneObject;

fn build(superclass: MaybeClass, name: &'static str, extra_bytes: usize) -> MaybeClass {
    // SAFETY: `calloc` takes any size.
    let allocate =
        || Some(unsafe { libc::calloc(1, size_of::<ClassSpace>().checked_add(extra_bytes)?) }.cast::<Class>());
    let places = [allocate().filter(|place| !place.is_null())?, allocate().filter(|place| !place.is_null())?];
    // SAFETY: both are new, and are never freed.
    Some(unsafe { __abi::build_objc_class(places, name, superclass) })
}

fn is_unregistered(class: &Class) -> bool {
    __abi::has_flag(class, Flags::OBJC) && __abi::has_flag(class, Flags::UNREGISTERED)
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_allocateClassPair(superclass: MaybeClass, name: Text, extra_bytes: usize) -> MaybeClass {
    let name = name.to_str().filter(|name| Class::named(name).is_err())?;
    if superclass.is_some_and(|superclass| superclass.is_metaclass() || is_unregistered(superclass)) {
        return None;
    }
    build(superclass, name.into_owned().leak(), extra_bytes)
}

#[unsafe(no_mangle)]
extern "C" fn class_addIvar(class: MaybeClass, name: Text, size: usize, log2_align: u8, types: Text) -> bool {
    let add = || {
        let is_taken =
            |ivar: &&IvarRecord| name.get().is_some_and(|name| !name.is_empty() && ivar.name.get() == Some(name));
        let class = class.filter(|class| is_unregistered(class) && !own_ivars(class).iter().any(is_taken))?;
        let ivar = Layout::from_size_align(size, 1_usize.checked_shl(log2_align.into())?).ok()?;
        let (instance, offset) = __abi::instance_layout(class).extend(ivar).ok()?;
        i32::try_from(instance.size()).ok()?;
        // SAFETY: an unregistered class takes no instances or subclasses.
        unsafe { __abi::grow_instances(class, instance) }.then(|| add_ivar(class, name, types, offset, ivar))
    };
    add().is_some()
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_registerClassPair(class: MaybeClass) {
    match class {
        Some(class) if is_unregistered(class) => {
            // SAFETY: it is a compiled class, and takes ivars only while it is unregistered.
            unsafe { __abi::register_objc_class(class, false) }.unwrap_or_else(warn);
        }
        Some(class) => warn(format_args!("{class} is registered already")),
        None => {}
    }
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_disposeClassPair(class: MaybeClass) {
    let Some(class) = class else { return };
    // What is in no image was made at run time.
    if super::classes::class_getImageName(Some(class)).get().is_some() {
        return warn(format_args!("cannot dispose of {class}: it was not made at run time"));
    }
    if is_unregistered(class) || class.dispose().map_err(warn).is_ok() {
        [class, class.isa()].into_iter().for_each(|half| remove_associations(Some(half)));
    }
}

/// A class that only this object has, made on first use. It has its superclass's name, under which it is not found.
pub(super) fn class_of_one_object(object: Object) -> MaybeClass {
    let object: &AnyObject = object.filter(|object| object.retain_count().is_some())?;
    let class = object.class();
    if __abi::existing_attachment::<OfOneObject>(class).is_some() {
        return Some(class);
    }
    let own = build(Some(class), class.name(), 0)?;
    __abi::attachment::<OfOneObject>(own);
    // SAFETY: it has no ivars of its own, and no other thread has seen it.
    unsafe {
        __abi::set_flag(own, Flags::UNREGISTERED, false);
        __abi::force_class(object, own);
    }
    Some(own)
}
