//! Methods that only one object has, and clones that inherit them.
//!
//! Such an object moves to a hidden subclass. No class is ever freed, so when the object dies that one is emptied and
//! serves the next.

use objc_core::__abi::{self, Mutex, Origin};
use objc_core::{AnyObject, Class, Imp};

use super::instances::create_instance;
use super::methods::{class_addMethod, class_replaceMethod, free_methods};
use super::pairs::build;
use crate::arc::Strong;
use crate::c::{CSel, MaybeClass, Object, Text};
use crate::failure::OrRaise;

/// On a class: its hidden subclasses that no object has.
#[derive(Default)]
struct Spares(Mutex<Vec<&'static Class>>);

/// On an object: the hidden classes that it has had. There are several if `object_setClass` has taken one away.
#[derive(Default)]
struct OwnClasses(Mutex<Vec<&'static Class>>);

impl Drop for OwnClasses {
    fn drop(&mut self) {
        for class in std::mem::take(&mut *self.0.lock()) {
            __abi::empty_hidden_class(class);
            // SAFETY: the one object that had these methods is gone.
            unsafe { free_methods(class) };
            if let Some(superclass) = class.superclass() {
                __abi::attachment::<Spares>(superclass).0.lock().push(class);
            }
        }
    }
}

/// On a clone: the object that it was made from.
#[derive(Default)]
struct Prototype(Mutex<Option<Strong>>);

/// The class that only this object has, made on first use. A class object's is its metaclass.
fn own_class(object: Object) -> MaybeClass {
    let object = object?;
    if object.retain_count().is_none() {
        return __abi::class_of(object).filter(|class| class.is_metaclass());
    }
    // Two threads must not each make a class for one object, which would lose the first one's method.
    object.synchronized(|| {
        let (class, had) = (__abi::isa_under_hooks(object), &__abi::attachment::<OwnClasses>(object).0);
        if had.lock().contains(&class) {
            return Some(class);
        }
        let spare = __abi::attachment::<Spares>(class).0.lock().pop();
        let own = spare.or_else(|| build(Some(class), class.name(), 0, Origin::OneObject))?;
        had.lock().push(own);
        __abi::initialize(own).or_raise();
        // SAFETY: the object has a header, so it is no tagged pointer; and `own` adds no ivars to its class.
        unsafe { __abi::force_class(object, own) };
        Some(own)
    })
}

/// # Safety
/// As for [`class_addMethod`].
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C-unwind" fn object_addMethod_np(
    object: Object,
    selector: CSel,
    imp: Option<Imp>,
    types: Text,
) -> bool {
    // SAFETY: `imp` has the encoded types, and is as safe to call as any method that it overrides.
    unsafe { class_addMethod(own_class(object), selector, imp, types) }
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
    unsafe { class_replaceMethod(own_class(object), selector, imp, types) }
}

/// A new object that inherits the methods and associations of `object`, and keeps it alive.
#[unsafe(no_mangle)]
extern "C-unwind" fn object_clone_np(object: Object) -> Object {
    let Some(prototype) = object.filter(|object| object.retain_count().is_some()) else { return object };
    let (clone, prototype) = (create_instance(own_class(object)?, 0)?, Strong::retaining(prototype));
    *__abi::attachment::<Prototype>(clone).0.lock() = Some(prototype);
    Some(clone)
}

pub(crate) fn prototype_of(object: &AnyObject) -> Object {
    Some(__abi::existing_attachment::<Prototype>(object)?.0.lock().as_ref()?.0)
}

#[unsafe(no_mangle)]
extern "C" fn object_getPrototype_np(object: Object) -> Object {
    prototype_of(object?)
}
