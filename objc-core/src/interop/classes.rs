//! Compiled classes.

use std::alloc::Layout;
use std::ptr;

use crate::error::{Error, ErrorKind};
use crate::method::is_same_name;
use crate::object::{
    AnyObject, Blueprint, Class, ClassType, Flags, InstanceLayout, StaticClass, TAGGED_CLASSES, storage,
};
use crate::registry::{self, ensure_initialized, register_pending_classes};
use crate::sync::Ordering;

/// The room that clang gives a class or metaclass.
pub type ClassSpace = [usize; 17];

/// What an [`Export`](super::Export) of `T` names.
pub const fn declaration_of<T: ClassType>() -> &'static StaticClass {
    storage::<T>()
}

pub const fn is_named<T: ClassType>(name: &str) -> bool {
    is_same_name(storage::<T>().declaration.name, name)
}

/// Binds the foreign declarations whose classes are there by now, and builds the exported classes.
pub fn link_declarations() -> Result<(), Error> {
    register_pending_classes()?;
    let mut runtime = registry::lock();
    runtime.bind_foreign();
    runtime.realize_exports()
}

/// Builds an unregistered pair whose instances are those of `superclass`, so far.
///
/// # Safety
/// Both places are unshared [`ClassSpace`]s that are never freed.
pub unsafe fn build_objc_class(
    places: [*mut Class; 2],
    name: &'static str,
    superclass: Option<&'static Class>,
) -> &'static Class {
    let inherited = superclass.map_or_else(|| &*Box::leak(Box::new(InstanceLayout::new(None))), Class::instance_layout);
    let is_first = !superclass.is_some_and(|superclass| superclass.has(Flags::HAS_OBJC));
    let instance_layout = if is_first { Box::leak(Box::new(inherited.extension())) } else { inherited };
    let flags = Flags::OBJC | Flags::HAS_OBJC | Flags::UNREGISTERED;
    // SAFETY: the caller's promise; the shape is the superclass's, or extends it.
    unsafe { registry::lock().build_at(Blueprint { name, superclass, instance_layout, flags, declared: None }, places) }
}

/// The unpadded size of an instance, and its alignment.
pub fn instance_layout(class: &Class) -> Layout {
    class.instance_layout().layout()
}

/// Makes room for compiled ivars, which start as zero. Fails if the object would be too large.
///
/// # Safety
/// The class is unregistered, and has no instances or subclasses.
pub unsafe fn grow_instances(class: &Class, object: Layout) -> bool {
    let instance_layout = class.instance_layout().with_objc_ivars(object);
    // SAFETY: the caller's promise.
    instance_layout
        .map(|instance_layout| unsafe { class.set_instance_layout(Box::leak(Box::new(instance_layout))) })
        .is_some()
}

/// Opens a compiled class, and makes it findable unless another class has its name. With `displaces_declared` it
/// takes the name from a Rust class, which lets a program bring its own `NSObject`.
///
/// # Safety
/// The class came from [`build_objc_class`], and its instances will grow no more.
pub unsafe fn register_objc_class(class: &'static Class, displaces_declared: bool) -> Result<(), Error> {
    register_pending_classes()?;
    let mut runtime = registry::lock();
    if displaces_declared {
        runtime.release_declared_name(class.name());
    }
    class.clear(Flags::UNREGISTERED);
    runtime.claim_name(class)
}

/// How the instances of a class that `objc-abi` defines itself are held.
pub enum Instances {
    /// They have no header, and never die.
    Static,
    /// They have no header and live on a stack, so Rust may only borrow them.
    Transient,
    /// They come from [`allocate_sized`](super::allocate_sized). The function ends one, and returns the layout that it was allocated with.
    Sized(unsafe fn(&AnyObject) -> Layout),
}

/// Builds and registers a class that takes no ordinary instances or subclasses.
///
/// # Safety
/// `place` is an unshared [`ClassSpace`] that is never freed, and `superclass` has no fields.
pub unsafe fn build_builtin_class(
    place: *mut Class,
    name: &'static str,
    superclass: Option<&'static Class>,
    instances: Instances,
) -> &'static Class {
    let (flags, end) = match instances {
        Instances::Static => (Flags::UNCOUNTED, None),
        Instances::Transient => (Flags::UNCOUNTED | Flags::TRANSIENT, None),
        Instances::Sized(end) => (Flags::SIZED | Flags::ATOMIC, Some(end)),
    };
    let instance_layout = Box::leak(Box::new(InstanceLayout::sized_by(end)));
    let places = [place, Blueprint::allocate()];
    let mut runtime = registry::lock();
    // SAFETY: the caller's promise.
    let class =
        unsafe { runtime.build_at(Blueprint { name, superclass, instance_layout, flags, declared: None }, places) };
    // It works as well without a name, if that is taken.
    _ = runtime.claim_name(class);
    class
}

/// Whether any of `flags` is set.
#[inline(always)]
pub fn has_flag(class: &Class, flags: Flags) -> bool {
    class.has(flags)
}

/// # Safety
/// What the flag says is true of the class's instances, present and future.
pub unsafe fn set_flag(class: &Class, flags: Flags, is_on: bool) {
    if is_on { class.set(flags) } else { class.clear(flags) }
}

/// Sends `+initialize`, if that is still to do.
#[inline]
pub fn initialize(class: &Class) -> Result<(), Error> {
    ensure_initialized(class)
}

/// `class` and all that is built below it, each after its superclass.
pub fn descendants(class: &'static Class) -> Vec<&'static Class> {
    registry::lock().descendants(class)
}

/// The class of the pair that `class` is half of.
pub fn instance_class(class: &Class) -> &'static Class {
    class.instance_class()
}

/// Gives a tag to `class`, if its holder is `expected`.
///
/// # Safety
/// Instances of `class` need no memory, and no pointer with this tag is still used as an instance of `expected`.
pub unsafe fn exchange_tag(tag: usize, expected: Option<&Class>, class: &'static Class) -> bool {
    let address = |class: Option<&Class>| class.map_or(ptr::null_mut(), |class| ptr::from_ref(class).cast_mut());
    // Release: pairs with the acquire in `AnyObject::isa`.
    TAGGED_CLASSES.0.get(tag).filter(|_| tag != 0).is_some_and(|entry| {
        entry.compare_exchange(address(expected), address(Some(class)), Ordering::Release, Ordering::Relaxed).is_ok()
    })
}

/// Moves a compiled class under another superclass, and returns the one that it had.
///
/// # Safety
/// The ivars of the class do not overlap those of `superclass`, and no other thread uses it or a class below it.
pub unsafe fn set_superclass(class: &'static Class, superclass: &'static Class) -> Result<&'static Class, Error> {
    let is_movable = class.has(Flags::OBJC) && !superclass.is_metaclass() && !superclass.is_subclass_of(class);
    let old = class.superclass().filter(|old| is_movable && old.has_lineage_of(superclass)).ok_or_else(|| {
        let rule = "only a compiled class that is no root can move, and it keeps its Rust ancestors";
        Error::new(ErrorKind::Unsupported, format!("cannot move {class} under {superclass}: {rule}"))
    })?;
    // SAFETY: the caller's promise; the Rust types of the instances stay as they were.
    unsafe { registry::lock().reparent(class, superclass) };
    if class.has(Flags::INITIALIZED) {
        ensure_initialized(superclass)?;
    }
    Ok(old)
}
