//! Objective-C classes.

use std::alloc::Layout;
use std::ptr;

use super::dealloc::destroy_sized;
use super::external;
use crate::error::{Error, ErrorKind};
use crate::method::is_same_name;
use crate::object::{
    AnyObject, Blueprint, Class, ClassType, Flags, InstanceLayout, StaticClass, TAGGED_CLASSES, storage,
};
use crate::registry::{self, Property, ensure_initialized, protocol_class, register_pending_classes};
use crate::sync::Ordering;

/// The room that clang gives a class or metaclass.
pub type ClassSpace = [usize; 17];

/// What an [`Export`](crate::registry::Export) of `T` names, if `name` is that of the class.
pub const fn declaration_named<T: ClassType>(name: &str) -> Option<&'static StaticClass> {
    if is_same_name(storage::<T>().declaration.name, name) { Some(storage::<T>()) } else { None }
}

/// Binds the foreign declarations whose classes are there by now, and builds the exported classes.
pub fn link_declarations() -> Result<(), Error> {
    register_pending_classes()?;
    let protocol_class = protocol_class();
    let mut runtime = registry::lock();
    // C finds it by name, unless that is taken.
    _ = runtime.claim_name(protocol_class);
    super::bind_foreign_classes(&mut runtime);
    runtime.realize_exports()
}

/// Where an Objective-C class comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// A compiler emitted it.
    Image {
        /// It has ivars besides an isa.
        has_ivars: bool,
        /// It is for GCC's runtime, where a root class decides what lies in front of its instances.
        is_for_gcc: bool,
        /// It is in a shared library, and not in the program itself.
        is_in_library: bool,
    },
    /// `objc_allocateClassPair`.
    Pair,
    /// It holds the methods of one object. It is hidden, open from the start, and has no name.
    OneObject,
    /// The same for the instances of its superclass that lie in memory which is not the runtime's, with no header.
    OtherMemory,
}

/// Builds a pair whose instances are those of `superclass`, so far.
///
/// # Safety
/// Both places are unshared [`ClassSpace`]s that are never freed.
pub unsafe fn build_objc_class(
    places: [*mut Class; 2],
    name: &'static str,
    superclass: Option<&'static Class>,
    origin: Origin,
) -> &'static Class {
    let inherited = superclass.map_or_else(|| &*Box::leak(Box::new(InstanceLayout::new(None))), Class::instance_layout);
    let is_first = !superclass.is_some_and(|superclass| superclass.has(Flags::HAS_OBJC));
    let instance_layout = if is_first { Box::leak(Box::new(inherited.extension())) } else { inherited };
    // The Rust classes under a root leave no room for its ivars.
    let may_be_builtin = matches!(origin, Origin::Image { has_ivars, .. } if superclass.is_some() || !has_ivars);
    let declared = may_be_builtin.then(|| external::builtin_for(name, superclass)).flatten();
    let is_thread_safe = declared.is_some_and(|builtin| builtin.declaration.thread_safe);
    let is_in_library = matches!(origin, Origin::Image { is_in_library: true, .. }) && declared.is_none();
    let flags = Flags::OBJC
        | if is_thread_safe { Flags::THREAD_SAFE } else { Flags::empty() }
        | if is_in_library { Flags::IN_LIBRARY } else { Flags::empty() }
        | Flags::HAS_OBJC
        | match origin {
            Origin::Image { is_for_gcc: true, .. } if superclass.is_none() => Flags::UNREGISTERED | Flags::HEADERLESS,
            Origin::Image { .. } => Flags::UNREGISTERED,
            Origin::Pair => Flags::UNREGISTERED | Flags::DISPOSABLE,
            Origin::OneObject => Flags::HIDDEN,
            Origin::OtherMemory => Flags::HIDDEN | Flags::UNCOUNTED | Flags::TRANSIENT,
        };
    // SAFETY: the places are as `build_at` requires, and the layout is the superclass's or extends it.
    unsafe { registry::lock().build_at(Blueprint { name, superclass, instance_layout, flags, declared }, places) }
}

/// The class with this name that was loaded or made at run time. It builds nothing, and runs no `+load`.
pub fn made_class(name: &str) -> Option<&'static Class> {
    registry::lock().names.made(name)
}

/// Whether `+initialize` has finished for the class or metaclass.
#[inline(always)]
pub fn is_initialized(class: &Class) -> bool {
    class.has(Flags::INITIALIZED)
}

/// Whether the class keeps its name for good.
pub fn has_lasting_name(class: &Class) -> bool {
    class.has_only(Flags::OBJC, Flags::DISPOSABLE | Flags::FIXED_HEADER)
}

/// The bytes that an instance has so far, without padding.
pub fn unpadded_size(class: &Class) -> usize {
    class.instance_layout().layout().size()
}

/// Whether this very class came from [`build_objc_class`].
#[inline(always)]
pub fn is_objc_class(class: &Class) -> bool {
    class.has(Flags::OBJC)
}

/// Whether it did, and is still taking ivars.
pub fn is_under_construction(class: &Class) -> bool {
    class.has_only(Flags::OBJC | Flags::UNREGISTERED, Flags::DISPOSED)
}

/// Whether `alloc`, and then `init`, need not be sent: the class has not overridden it, or says that it may be skipped.
#[inline(always)]
pub fn may_skip_alloc_and_init(class: &Class) -> (bool, bool) {
    (class.has(Flags::PLAIN_NEW | Flags::TRIVIAL_ALLOC), class.has(Flags::PLAIN_NEW | Flags::TRIVIAL_INIT))
}

/// Appends room for Objective-C ivars, which start as zero. `place` is given the unpadded layout of an instance so far,
/// and returns the new one. Fails if that does, or the object would be too large.
///
/// # Safety
/// The class is unregistered, and has no instances or subclasses.
pub unsafe fn grow_instances(class: &Class, place: impl FnOnce(Layout) -> Option<Layout>) -> Option<()> {
    let layout = class.instance_layout().with_objc_ivars(place(class.instance_layout().layout())?)?;
    // SAFETY: the class is unregistered, and the layout extends the one that it has.
    unsafe { class.set_instance_layout(Box::leak(Box::new(layout))) };
    Some(())
}

/// Opens an Objective-C class, and makes it findable unless another class has its name.
///
/// One from an image takes the name from a Rust or built-in class, which lets a program bring its own Foundation. If
/// that is the default root's name, the classes of protocols and blocks move under the new root.
///
/// # Safety
/// The class came from [`build_objc_class`], and its instances will grow no more.
pub unsafe fn register_objc_class(class: &'static Class) -> Result<(), Error> {
    register_pending_classes()?;
    // SAFETY: the class is unregistered, and its instances will grow no more.
    unsafe { external::add_builtin_fields(class) }?;
    let mut runtime = registry::lock();
    if !class.has(Flags::DISPOSABLE) {
        runtime.release_declared_name(class.name());
        if let Some(builtin) = runtime.names.made(class.name()).filter(|holder| holder.has(Flags::FIXED_HEADER)) {
            runtime.release_name(builtin);
        }
    }
    class.clear(Flags::UNREGISTERED);
    runtime.claim_name(class)?;
    let is_root = runtime.declarations.default_root.is_some_and(|root| root.declaration.name == class.name());
    if is_root && class.superclass().is_none() && class.instance_size() == size_of::<usize>() {
        for own in runtime.under_root.clone() {
            // SAFETY: the new root has no ivars. A root's image loads before the code that uses its objects.
            unsafe { runtime.reparent(own, class) };
        }
    }
    Ok(())
}

/// [`Class::dispose`], which also takes a class that is under construction.
pub fn dispose_class(class: &'static Class) -> Result<(), Error> {
    if is_under_construction(class) {
        class.clear(Flags::UNREGISTERED);
    }
    class.dispose()
}

/// How the instances of a class that `objc-abi` defines itself are held.
pub enum Instances {
    /// They have no header, and never die.
    Static,
    /// They have no header and live on a stack, so Rust may only borrow them.
    Transient,
    /// They come from `allocate_sized`. The function ends one, and returns the layout that it was allocated with.
    Sized(unsafe fn(&AnyObject) -> Layout),
}

/// Builds and registers a class that takes no ordinary instances or subclasses. Without a `superclass` it goes under
/// whichever class is the root.
///
/// # Safety
/// `place` is an unshared [`ClassSpace`] that is never freed, and `superclass` came from this function.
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
    let instance_layout = Box::leak(Box::new(InstanceLayout::sized_by(destroy_sized, end)));
    let parent = superclass.or_else(|| protocol_class().superclass());
    let mut runtime = registry::lock();
    let declared = runtime.declarations.default_root.filter(|_| parent.is_none());
    let blueprint = Blueprint { name, superclass: parent, instance_layout, flags, declared };
    // SAFETY: the place is as `build_at` requires, and the root has no fields.
    let class = unsafe { runtime.build_at(blueprint, [place, Blueprint::allocate()]) };
    runtime.under_root.extend(superclass.is_none().then_some(class));
    // It works as well without a name, if that is taken.
    _ = runtime.claim_name(class);
    class
}

/// Moves a class from [`build_builtin_class`] for good, unless `superclass` is a metaclass or lies below it.
///
/// # Safety
/// The methods of `superclass` read no ivar of these instances, and no other thread uses the classes that move.
pub unsafe fn move_builtin_class(class: &'static Class, superclass: &'static Class) -> bool {
    let is_movable = !superclass.is_metaclass() && !superclass.is_subclass_of(class) && superclass.add_use();
    if is_movable {
        let mut runtime = registry::lock();
        runtime.under_root.retain(|other| *other != class);
        // SAFETY: the instances need none of the superclass's ivars, and no other thread uses them.
        unsafe { runtime.reparent(class, superclass) };
    }
    is_movable
}

/// Gives `copy` the instance layout of `original`, unless that has Rust fields of its own or they are not siblings.
///
/// # Safety
/// `copy` is unregistered, and has no instances or subclasses.
pub unsafe fn share_instance_layout(original: &Class, copy: &Class) -> Option<()> {
    let is_alike =
        original.has(Flags::OBJC) && original.superclass() == copy.superclass() && original.has_lineage_of(copy);
    // SAFETY: the copy is unregistered, and the layout extends that of their superclass.
    is_alike.then(|| unsafe { copy.set_instance_layout(original.instance_layout()) })
}

/// Notes that Objective-C knows this built-in class from a header of the library's, which shows none of its categories.
/// The class's Objective-C subclasses are then trusted with less.
pub fn mark_header_fixed(class: &Class) {
    class.set(Flags::FIXED_HEADER);
}

/// Notes that the instances are literals, which have no header and never die.
///
/// # Safety
/// No instance has been allocated.
pub unsafe fn mark_instances_static(class: &Class) {
    class.set(Flags::UNCOUNTED);
}

/// Sends `+initialize`, if that is still to do.
#[inline]
pub fn initialize(class: &Class) -> Result<(), Error> {
    ensure_initialized(class)
}

/// Gives a tag to `class`, if its holder is `expected`.
///
/// # Safety
/// Instances of `class` need no memory, and no pointer with this tag is still used as an instance of `expected`.
pub unsafe fn exchange_tag(tag: usize, expected: Option<&Class>, class: &'static Class) -> bool {
    let address = |class: Option<&Class>| class.map_or(ptr::null_mut(), |class| ptr::from_ref(class).cast_mut());
    // Release: pairs with the acquire in `AnyObject::isa`.
    let is_given = TAGGED_CLASSES.0.get(tag).filter(|_| tag != 0).is_some_and(|entry| {
        entry.compare_exchange(address(expected), address(Some(class)), Ordering::Release, Ordering::Relaxed).is_ok()
    });
    if is_given && !class.has(Flags::OBJC) {
        class.set(Flags::TAGGED);
    }
    is_given
}

/// Moves an Objective-C class under another superclass, and returns the one that it had.
///
/// # Safety
/// The ivars of the class do not overlap those of `superclass`, and no other thread uses it or a class below it.
pub unsafe fn set_superclass(class: &'static Class, superclass: &'static Class) -> Result<&'static Class, Error> {
    let is_movable = class.has(Flags::OBJC) && !superclass.is_metaclass() && !superclass.is_subclass_of(class);
    let old = class.superclass().filter(|old| is_movable && old.has_lineage_of(superclass));
    let old = old.filter(|_| !class.is_retired() && superclass.add_use()).ok_or_else(|| {
        let rule = "only an Objective-C class that is no root can move, and it keeps its Rust ancestors";
        Error::new(ErrorKind::Unsupported, format!("cannot move {class} under {superclass}: {rule}"))
    })?;
    let mut runtime = registry::lock();
    // SAFETY: the ivars do not overlap, the Rust types of the instances stay as they were, and no other thread uses
    // them.
    unsafe { runtime.reparent(class, superclass) };
    runtime.review_shortcuts(class);
    drop(runtime);
    old.remove_use();
    if class.has(Flags::INITIALIZED) {
        ensure_initialized(superclass)?;
    }
    Ok(old)
}

/// The record of a property that has only a name and an attribute string. A class that is given takes it as its own,
/// which may hide an inherited one.
pub fn define_property(class: Option<&Class>, name: &str, attributes: &str) -> &'static Property {
    let (mut runtime, property) = (registry::lock(), Property::new(name, attributes));
    match class {
        Some(class) => runtime.insert_property(class, property),
        None => runtime.intern_property(property),
    }
}

/// The name and value of each attribute, in order.
pub fn property_attributes(property: &Property) -> impl Iterator<Item = (&str, &str)> {
    property.each_attribute()
}
