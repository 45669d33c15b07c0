//! The subclasses that C is not shown: those of one object, and those of objects in memory that is not the runtime's.

use super::dealloc::{call_own, destruct_ivars};
use super::external::has_external_root;
use crate::object::{AnyObject, Class, Flags};
use crate::registry;

/// The class that C is shown in place of `class`. An external Foundation takes whatever it is shown for the object's
/// class, and builds on that to observe it, so it is not shown one that was generated for hooks either.
#[inline]
pub fn visible_class(class: &'static Class) -> &'static Class {
    if !class.has(Flags::HIDDEN | Flags::GENERATED) {
        return class;
    }
    if has_external_root() { class.without_generated() } else { class }.without_hidden()
}

/// The superclass that C is shown. The rare case is apart, so that the usual one needs no frame.
#[inline(always)]
pub fn visible_superclass(class: &'static Class) -> Option<&'static Class> {
    #[cold]
    #[inline(never)]
    extern "C" fn past_hidden(class: &'static Class) -> &'static Class {
        visible_class(class)
    }
    class.superclass().map(|above| if above.has(Flags::HIDDEN | Flags::GENERATED) { past_hidden(above) } else { above })
}

/// The object's isa, or the class that it had before it was hooked or observed.
pub fn isa_under_hooks(object: &AnyObject) -> &'static Class {
    object.isa().without_generated()
}

/// Takes a hidden class's methods away, so that it can serve another object.
pub fn empty_hidden_class(class: &'static Class) {
    if class.has(Flags::HIDDEN) {
        let mut runtime = registry::lock();
        runtime.remove_methods(class);
        runtime.review_shortcuts(class);
    }
}

/// Whether zero bytes are an instance of `class`, as they are not where it has Rust fields.
pub fn starts_as_zeros(class: &Class) -> bool {
    !class.is_metaclass() && class.instance_layout().is_only_objc
}

/// Whether the object lies in memory that is not the runtime's.
pub fn is_in_other_memory(object: &AnyObject) -> bool {
    object.stored_isa().is_some_and(|class| class.has_only(Flags::OBJC | Flags::TRANSIENT, Flags::empty()))
}

/// Runs the `.cxx_construct` that each class has of its own, root first.
///
/// # Safety
/// The object's ivars are zero, and nothing else has seen it.
pub unsafe fn construct_in_place(object: &AnyObject) {
    let classes: Vec<_> = object.isa().ancestors().take_while(|class| class.has(Flags::CONSTRUCTS)).collect();
    for class in classes.into_iter().rev() {
        // SAFETY: this is the one call of it for these ivars.
        unsafe { call_own(object, class, crate::sel!(".cxx_construct")) };
    }
}

/// Destroys the Objective-C ivars and the associations, and clears the weak references. The memory stays.
///
/// # Safety
/// The object is no tagged pointer, its ivars have been constructed, and it gets no more messages.
pub unsafe fn destruct_in_place(object: &AnyObject) {
    // SAFETY: nothing uses the object again, and its ivars are there to destroy.
    unsafe {
        object.mark_dying();
        destruct_ivars(object, object.isa());
        object.clear_associated();
        if is_in_other_memory(object) {
            object.drop_headerless_attachments();
        }
    }
}
