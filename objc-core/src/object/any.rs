//! Objects whose class is erased.

use std::cell::UnsafeCell;
use std::marker::{PhantomData, PhantomPinned};
use std::ops::Deref;
use std::panic::RefUnwindSafe;
use std::ptr;
use std::sync::atomic::AtomicPtr;

use super::{
    Class, Constraint, Counting, DeclaredClass, Extends, Flags, Object, ObjectType, Open, StaticClass, tagged,
};
use crate::sync::{Ordering, rarely};

/// Any object: Objective-C's `id`. Every class dereferences to it in the end.
///
/// It has no size, so that a tagged pointer is a valid `&AnyObject`.
///
/// ```
/// # use objc_core::prelude::*;
/// let error = NSError::new();
/// let object: &AnyObject = &error;
/// assert_eq!(object.class(), NSError::class());
/// assert!(object.is_kind_of(NSObject::class()) && object.responds_to(sel!(code)));
/// assert_eq!(object.downcast_ref::<NSError>().map(NSError::code), Some(0));
/// ```
#[repr(C)]
pub struct AnyObject {
    _mutable: UnsafeCell<()>,
    _confined: PhantomData<(*const (), PhantomPinned)>,
}

impl RefUnwindSafe for AnyObject {}

// SAFETY: the condition never holds. It gives the compiler's refusal the words of `ThreadSafe`.
unsafe impl Sync for AnyObject where for<'never> Open: super::types::ThreadSafe {}

impl AnyObject {
    /// The class that receives this object's messages: for a class its metaclass, for a tagged pointer the class
    /// registered for its tag, and for a hooked or observed object a generated subclass.
    #[inline(always)]
    pub fn isa(&self) -> &'static Class {
        if self.is_tagged_pointer() {
            rarely();
            return tagged::class_of(self);
        }
        // SAFETY: it is no tagged pointer.
        unsafe { self.untagged_isa() }
    }

    /// The object's first word. A tagged pointer has none.
    #[inline(always)]
    pub fn stored_isa(&self) -> Option<&'static Class> {
        // SAFETY: it is no tagged pointer.
        (!self.is_tagged_pointer()).then(|| unsafe { self.untagged_isa() })
    }

    /// The class that the object was made with or given, hiding a generated subclass. A class returns itself.
    pub fn class(&self) -> &'static Class {
        self.downcast_ref::<Class>().map_or_else(|| self.isa().without_generated().without_hidden(), Class::immortal)
    }

    /// Whether the value lives in the pointer itself.
    #[inline(always)]
    pub fn is_tagged_pointer(&self) -> bool {
        self.address() & tagged::TAG_MASK != 0
    }

    /// Whether the isa is `class` or one of its subclasses. No method can change the answer.
    pub fn is_kind_of(&self, class: &Class) -> bool {
        self.isa().is_subclass_of(class)
    }

    /// Whether the object may be used from several threads.
    #[inline]
    pub fn is_thread_safe(&self) -> bool {
        self.isa().is_thread_safe()
    }

    /// The object as a `T`, if it is one. This takes constant time.
    #[inline]
    pub fn downcast_ref<T: ObjectType + ?Sized>(&self) -> Option<&T> {
        // SAFETY: `T`'s constraint admits the object.
        T::CONSTRAINT.admits(self).then(|| unsafe { T::__from_object(self) })
    }

    /// The pointer that C knows as `id`. It owns nothing.
    #[inline(always)]
    pub fn as_ptr(&self) -> *mut AnyObject {
        self.memory().cast()
    }

    /// # Safety
    /// `address` is a tagged pointer, or an object with exposed provenance that lives for `'a`.
    #[inline(always)]
    pub(crate) unsafe fn at<'a>(address: usize) -> &'a Self {
        // SAFETY: any non-null address is valid for a type of no size and alignment one.
        unsafe { &*ptr::with_exposed_provenance(address) }
    }

    #[inline(always)]
    pub(crate) fn address(&self) -> usize {
        ptr::from_ref(self).addr()
    }

    /// A pointer to the whole allocation, which this reference, having no size, does not cover.
    #[inline(always)]
    pub(crate) fn memory(&self) -> *mut u8 {
        ptr::with_exposed_provenance_mut(ptr::from_ref(self).expose_provenance())
    }

    /// `isa`, without the test for a tag where the type rules one out.
    #[inline(always)]
    pub(crate) fn isa_of<T: ObjectType + ?Sized>(object: &T) -> &'static Class {
        let object = object.as_object();
        // SAFETY: the type says that there is no tag.
        if T::MAY_BE_TAGGED { object.isa() } else { unsafe { object.untagged_isa() } }
    }

    /// # Safety
    /// The object is not a tagged pointer.
    #[inline(always)]
    pub(crate) unsafe fn untagged_isa(&self) -> &'static Class {
        // Acquire: pairs with the release in `store_isa`, so a class built on another thread is seen whole.
        // SAFETY: every other object starts with a pointer to an immortal class.
        unsafe { &*(*self.memory().cast::<AtomicPtr<Class>>()).load(Ordering::Acquire) }
    }

    /// The caller moves the object's [use](Class::add_use) to the new class, unless one of the two was generated for
    /// the other.
    ///
    /// # Safety
    /// The object is not a tagged pointer, and has every field and the threading that `class` expects.
    #[inline]
    pub(crate) unsafe fn store_isa(&self, class: &'static Class) {
        // SAFETY: an object that is no tagged pointer starts with its isa.
        unsafe { &*self.memory().cast::<AtomicPtr<Class>>() }.store(ptr::from_ref(class).cast_mut(), Ordering::Release);
    }
}

// SAFETY: it is itself.
unsafe impl Object for AnyObject {
    #[inline(always)]
    fn as_object(&self) -> &AnyObject {
        self
    }
}

// SAFETY: every object is one.
unsafe impl ObjectType for AnyObject {
    type Ref<'a> = &'a Self;
    const CONSTRAINT: Constraint = Constraint::ANY;

    #[inline(always)]
    unsafe fn __from_object(object: &AnyObject) -> &Self {
        object
    }
}

// SAFETY: it is itself.
unsafe impl Extends<AnyObject> for AnyObject {}

// SAFETY: no class, no fields.
unsafe impl DeclaredClass for AnyObject {
    type Super = Self;
    type Threading = Open;
    type IsaWord = ();
    type Reserved = ();
    type Room = ();
    type Fields = ();
    const HAS_FOREIGN: bool = false;
    const STORAGE: Option<&'static StaticClass> = None;
    const HEIGHT: usize = 0;
    const NEEDS_DROP: bool = false;

    unsafe fn assemble((): ()) -> Self {
        Self { _mutable: UnsafeCell::new(()), _confined: PhantomData }
    }
}

/// Any thread-safe object. `Id<SharedObject>` is the erased handle that can cross threads; get one from
/// [`Id::into_shared`](super::Id::into_shared) or a downcast.
///
/// ```
/// # use objc_core::prelude::*;
/// let shared: Id<SharedObject> = NSString::from_str("far away").into_shared();
/// assert_eq!(std::thread::spawn(move || shared.to_string()).join().unwrap(), "far away");
/// assert!(NSObject::new().downcast::<SharedObject>().is_err());
/// ```
#[repr(transparent)]
pub struct SharedObject(AnyObject);

// SAFETY: its constraint admits only thread-safe classes, and no object changes its threading.
unsafe impl Sync for SharedObject {}
// SAFETY: a thread-safe object may be used and released on any thread.
unsafe impl Send for SharedObject {}

impl Deref for SharedObject {
    type Target = AnyObject;

    #[inline]
    fn deref(&self) -> &AnyObject {
        &self.0
    }
}

// SAFETY: a transparent wrapper.
unsafe impl Object for SharedObject {
    #[inline]
    fn as_object(&self) -> &AnyObject {
        &self.0
    }
}

// SAFETY: a transparent wrapper, with the constraint that `Sync` needs.
unsafe impl ObjectType for SharedObject {
    type Ref<'a> = &'a Self;
    const CONSTRAINT: Constraint = Constraint::flagged::<Self>(Flags::THREAD_SAFE);
    const COUNTING: Counting = Counting::Unknown;

    #[inline]
    unsafe fn __from_object(object: &AnyObject) -> &Self {
        // SAFETY: a transparent wrapper.
        unsafe { &*ptr::from_ref(object).cast() }
    }
}

// SAFETY: it is itself.
unsafe impl Extends<SharedObject> for SharedObject {}
// SAFETY: it is an object.
unsafe impl Extends<AnyObject> for SharedObject {}
