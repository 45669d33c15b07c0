//! The owning handle.

use std::fmt;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::ptr::NonNull;

use super::{AnyObject, Extends, ObjectType, SharedObject};

/// An owning, counted reference to an object: Objective-C's `__strong`. It is one word, and never nil.
///
/// It is `Send + Sync` when the class is `thread_safe`; otherwise counting is not atomic. `Display` sends
/// `description`, `PartialEq` sends `isEqual:` and `Hash` sends `hash`. `Debug` is the class's derived one, if it has
/// that.
///
/// ```
/// # use objc_core::prelude::*;
/// let text: Id<NSString> = NSString::from_str("four");
/// let erased: Id<AnyObject> = text.clone().upcast();
/// assert!(Id::ptr_eq(&text, &erased));
///
/// let erased = erased.downcast::<NSNumber>().unwrap_err();
/// assert_eq!(erased.downcast::<NSString>().unwrap().length(), 4);
/// ```
#[repr(transparent)]
pub struct Id<T: ObjectType + ?Sized> {
    object: NonNull<AnyObject>,
    class: PhantomData<T>,
}

// SAFETY: an object type is `Sync` only if all its instances are thread-safe, with `Send + Sync` fields.
unsafe impl<T: ObjectType + Sync + ?Sized> Send for Id<T> {}
// SAFETY: a shared `Id` gives only `&T` and clones, and a thread-safe object is counted atomically.
unsafe impl<T: ObjectType + Sync + ?Sized> Sync for Id<T> {}
impl<T: ObjectType + ?Sized> Unpin for Id<T> {}

impl<T: ObjectType + ?Sized> Id<T> {
    /// The same object as one of its superclasses, or as [`AnyObject`].
    #[inline]
    #[must_use]
    pub fn upcast<U: ObjectType + ?Sized>(self) -> Id<U>
    where
        T: Extends<U>,
    {
        // SAFETY: every `T` is a `U`.
        unsafe { self.cast() }
    }

    /// The same object as a `U`, which may also be `dyn Protocol`.
    ///
    /// # Errors
    /// Gives the handle back if the object is not one.
    #[inline]
    pub fn downcast<U: ObjectType + ?Sized>(self) -> Result<Id<U>, Self> {
        // SAFETY: `U`'s constraint admits the object.
        if U::CONSTRAINT.admits(self.object()) { Ok(unsafe { self.cast() }) } else { Err(self) }
    }

    /// Erases the class of a thread-safe object, keeping the handle `Send + Sync`.
    #[inline]
    #[must_use]
    pub fn into_shared(self) -> Id<SharedObject>
    where
        T: Sync,
    {
        // SAFETY: an object type is `Sync` only if all its instances are thread-safe.
        unsafe { self.cast() }
    }

    /// Whether two handles are to one object, whatever `isEqual:` says.
    #[inline]
    pub fn ptr_eq<U: ObjectType + ?Sized>(this: &Self, other: &Id<U>) -> bool {
        this.object == other.object
    }

    #[inline]
    pub(crate) fn erase(self) -> Id<AnyObject> {
        // SAFETY: every object is one.
        unsafe { self.cast() }
    }

    /// # Safety
    /// The object is a `U`.
    #[inline(always)]
    pub(crate) unsafe fn cast<U: ObjectType + ?Sized>(self) -> Id<U> {
        Id { object: self.into_raw(), class: PhantomData }
    }

    #[inline(always)]
    #[track_caller]
    pub(super) fn retaining(object: &T) -> Self {
        let object = object.as_object();
        // SAFETY: it is a `T`, and we own the reference just counted.
        unsafe {
            object.increment(T::COUNTING);
            Self::adopt(object)
        }
    }

    /// # Safety
    /// The object is a `T`, and the caller hands over a reference to it.
    #[inline(always)]
    pub(crate) unsafe fn adopt(object: &AnyObject) -> Self {
        Self { object: NonNull::from(object), class: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn into_raw(self) -> NonNull<AnyObject> {
        ManuallyDrop::new(self).object
    }

    #[inline(always)]
    pub(crate) fn object(&self) -> &AnyObject {
        // SAFETY: this handle keeps it alive.
        unsafe { self.object.as_ref() }
    }
}

impl<T: ObjectType + ?Sized> Deref for Id<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: it is a `T`.
        unsafe { T::__from_object(self.object()) }
    }
}

impl<T: ObjectType + ?Sized> Clone for Id<T> {
    #[inline(always)]
    #[track_caller]
    fn clone(&self) -> Self {
        // SAFETY: it is a `T`, and we own the reference just counted.
        unsafe {
            self.object().increment(T::COUNTING);
            Self::adopt(self.object())
        }
    }
}

impl<T: ObjectType + ?Sized> Drop for Id<T> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: this handle owns a reference to a `T`, and is not used again.
        unsafe {
            if self.object().decrement(T::COUNTING) {
                self.object().destroy();
            }
        }
    }
}

impl<T: ObjectType + ?Sized> AsRef<T> for Id<T> {
    fn as_ref(&self) -> &T {
        self
    }
}

impl<T: ObjectType + ?Sized> fmt::Pointer for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.object.fmt(f)
    }
}
