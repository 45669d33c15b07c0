//! Objects as C holds them: by raw pointer, with counts that it balances itself.

use std::alloc::Layout;
use std::ptr::NonNull;

use crate::error::Error;
use crate::object::{AnyObject, Class, Counting, Flags, Id, ObjectType};

/// The isa, unless this is a tagged pointer that no class has claimed.
#[inline(always)]
pub fn class_of(object: &AnyObject) -> Option<&'static Class> {
    object.known_isa()
}

/// The handle that owns a reference which C has counted.
///
/// # Safety
/// The object is a `T`, and the caller hands over a reference to it.
#[inline(always)]
pub unsafe fn id_from_raw<T: ObjectType + ?Sized>(object: &AnyObject) -> Id<T> {
    // SAFETY: the object is a `T`, and its reference is handed over.
    unsafe { Id::adopt(object) }
}

/// Gives C the reference that a handle owns.
#[inline(always)]
pub fn id_into_raw<T: ObjectType + ?Sized>(object: Id<T>) -> NonNull<AnyObject> {
    object.into_raw()
}

/// An object with a count in its header that is all there is to counting it: the usual case, told by one test.
#[derive(Clone, Copy)]
pub struct Ordinary<'a>(&'a AnyObject, Counting);

impl<'a> Ordinary<'a> {
    /// `None` if the object has no header, or counts for itself.
    #[inline(always)]
    pub fn new(object: &'a AnyObject) -> Option<Self> {
        Some(Self(object, object.counting_unless(Flags::NO_HEADER | Flags::COUNTS_BY_MESSAGE)?))
    }

    /// The object as its header counts it, whatever methods it has.
    #[inline(always)]
    pub fn regardless(object: &'a AnyObject) -> Option<Self> {
        Some(Self(object, object.header_counting()?))
    }

    /// A dying object stays dying.
    ///
    /// # Safety
    /// The reference will be released, so that the count cannot overflow.
    #[inline(always)]
    pub unsafe fn retain(self) {
        // SAFETY: it has been asked how it is counted.
        unsafe { self.0.add_to_count(self.1) };
    }

    /// Retains the object unless it is dying or dead, in which case a weak reference must be keeping its memory.
    #[inline(always)]
    pub fn retain_if_alive(self) -> bool {
        // SAFETY: it has been asked how it is counted.
        unsafe { self.0.increment_if_alive(self.1) }
    }

    /// Gives up a reference, and destroys the object if it was the last.
    ///
    /// # Safety
    /// The caller owns a reference.
    #[inline(always)]
    pub unsafe fn release(self) {
        // SAFETY: the caller owns a reference, and the object is destroyed only once none is left.
        unsafe {
            if self.decrement() {
                self.0.destroy();
            }
        }
    }

    /// Gives up a reference, and says whether it was the last. If so the object is dying, and the caller ends it.
    ///
    /// # Safety
    /// The caller owns a reference.
    pub unsafe fn release_without_destroying(self) -> bool {
        // SAFETY: the caller owns a reference, and ends the object if none is left.
        unsafe { self.decrement().then(|| self.0.mark_dying()).is_some() }
    }

    /// # Safety
    /// The caller owns a reference.
    #[inline(always)]
    unsafe fn decrement(self) -> bool {
        // SAFETY: the caller owns a reference, and the class has said how it is counted.
        unsafe { self.0.is_only_reference() || self.0.decrement(self.1) }
    }
}

/// Whether the object overrides `retain`, `release` or `autorelease`, and so must be sent them.
#[inline(always)]
pub fn counts_by_message(object: &AnyObject) -> bool {
    let can_die = |class: &Class| !class.has_only(Flags::UNCOUNTED, Flags::TRANSIENT);
    object.stored_isa().is_some_and(|class| class.has(Flags::COUNTS_BY_MESSAGE) && can_die(class))
}

/// Whether the object is a block on the stack.
pub fn is_on_stack(object: &AnyObject) -> bool {
    object.stored_isa().is_some_and(|class| class.has_only(Flags::TRANSIENT, Flags::OBJC))
}

/// Makes weak references read as nil from now on.
///
/// # Safety
/// The object is about to be disposed of.
pub unsafe fn mark_dying(object: &AnyObject) {
    // SAFETY: the object is about to be disposed of.
    unsafe { object.mark_dying() }
}

/// What follows the last `dealloc`: destroys the ivars, fields and attachments, and frees the memory.
///
/// # Safety
/// The object has a header, and is not used again.
#[inline]
pub unsafe fn dispose(object: &AnyObject) {
    // SAFETY: the object has a header, and is not used again.
    unsafe { object.dispose() }
}

/// [`Class::instantiate`], with `extra` zeroed bytes after the ivars.
#[inline]
pub fn instantiate(class: &Class, extra: usize) -> Result<Id<AnyObject>, Error> {
    class.instantiate_with_room(extra)
}

/// The same with no extra bytes, if the class is initialised and its instances start as zero bytes.
#[inline(always)]
pub fn instantiate_zeroed(class: &Class) -> Option<Id<AnyObject>> {
    class.instantiate_zeroed()
}

/// An object with a count of one and only its isa written.
///
/// # Safety
/// The class was built with `Instances::Sized`, whose function will return `layout` for this object.
pub unsafe fn allocate_sized(class: &'static Class, layout: Layout) -> NonNull<AnyObject> {
    // SAFETY: the class's instances say their own layout, and this one will say `layout`.
    unsafe { class.allocate_sized(layout) }.into()
}

/// Changes the object's class as `set_class` does or, where that refuses, regardless. Returns the old isa.
///
/// # Safety
/// The object is no tagged pointer, and has what the methods and destructors of `class` expect.
pub unsafe fn force_class(object: &AnyObject, class: &'static Class) -> &'static Class {
    let old = object.isa();
    // A caller that names the object's own class wants the generated one gone, if it has been shown that.
    let is_undoing = old.without_generated() == class && !super::external::has_external_root();
    if is_undoing || object.set_class(class).is_err() {
        object.pin_allocation();
        // SAFETY: the object is no tagged pointer, and has what `class` expects.
        unsafe { object.force_isa(class) };
    }
    old
}

/// The object's `T`, made on first use and dropped after its fields.
pub fn attachment<T: Default + Send + Sync + 'static>(object: &AnyObject) -> &T {
    // SAFETY: it is `Send + Sync`.
    unsafe { object.attachment() }
}

/// The object's `T`, if it has one.
pub fn existing_attachment<T: Send + Sync + 'static>(object: &AnyObject) -> Option<&T> {
    // SAFETY: it is `Send + Sync`.
    unsafe { object.existing_attachment() }
}

/// Sets or removes the associated value under `key`.
pub fn associate<T: Send + Sync + 'static>(object: &AnyObject, key: usize, value: Option<T>) {
    match value {
        // SAFETY: it is `Send + Sync`.
        Some(value) => unsafe { object.associate(key, value) },
        None => _ = object.dissociate(key),
    }
}

/// What `read` makes of the associated value under `key`, if that is a `T`. No lock is held meanwhile.
pub fn associated<T: Sync + 'static, R>(object: &AnyObject, key: usize, read: impl FnOnce(&T) -> R) -> Option<R> {
    object.association(key)?.downcast_ref().map(read)
}
