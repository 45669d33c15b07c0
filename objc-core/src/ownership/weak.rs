//! Weak references. Each keeps the object's memory, but not the object, as `std::sync::Weak` does; an upgrade is
//! then one operation on the count, which a racing last release either precedes or follows.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::ptr::NonNull;

use crate::marshal::{ByValue, Encode, Value};
use crate::object::{AnyObject, Counting, Flags, Id, ObjectType, SideTable};

/// A reference that does not keep its object alive: Objective-C's `__weak`.
///
/// It reads as `None` from the moment the last [`Id`] goes. One to a class or a tagged pointer never does.
///
/// ```
/// # use objc_core::prelude::*;
/// let object = NSObject::new();
/// let weak = Id::downgrade(&object);
/// assert!(weak.upgrade().is_some());
/// drop(object);
/// assert!(weak.upgrade().is_none());
/// ```
pub struct Weak<T: ObjectType + ?Sized> {
    object: Option<NonNull<AnyObject>>,
    /// `None` for an object that never dies.
    side_table: Option<NonNull<SideTable>>,
    class: PhantomData<T>,
}

// SAFETY: an object type is `Sync` only if all its instances are thread-safe, and the weak count is atomic.
unsafe impl<T: ObjectType + Sync + ?Sized> Send for Weak<T> {}
// SAFETY: a shared `Weak` only upgrades and clones, which for a thread-safe object are atomic.
unsafe impl<T: ObjectType + Sync + ?Sized> Sync for Weak<T> {}
impl<T: ObjectType + ?Sized> Unpin for Weak<T> {}
impl<T: ObjectType + RefUnwindSafe + ?Sized> UnwindSafe for Weak<T> {}
impl<T: ObjectType + RefUnwindSafe + ?Sized> RefUnwindSafe for Weak<T> {}

impl<T: ObjectType + ?Sized> Weak<T> {
    /// A weak reference to nothing.
    #[must_use]
    pub const fn new() -> Self {
        Self { object: None, side_table: None, class: PhantomData }
    }

    /// An owning handle, if the object still lives.
    #[inline]
    #[must_use]
    pub fn upgrade(&self) -> Option<Id<T>> {
        // SAFETY: our share of the side table keeps the memory, unless it says not. The object is a `T`, and is either
        // uncounted or has just had a reference counted for us.
        unsafe {
            let object = self.object?.as_ref();
            let is_retained = match self.headerless_table() {
                Some(side_table) => side_table.retain_headerless(object),
                None => self.side_table.is_none() || object.increment_if_alive(T::COUNTING),
            };
            is_retained.then(|| Id::adopt(object))
        }
    }

    /// The side table, if it does not keep the object's memory. A type that says how it is counted rules that out.
    #[inline(always)]
    fn headerless_table(&self) -> Option<&SideTable> {
        let may_be_headerless = cfg!(feature = "__libobjc") && matches!(T::COUNTING, Counting::Unknown);
        // SAFETY: our share keeps the side table.
        Some(unsafe { self.side_table.filter(|_| may_be_headerless)?.as_ref() }).filter(|table| table.is_headerless)
    }

    /// Whether [`upgrade`](Self::upgrade) would fail. It runs no code of the object's, so it can be asked under a lock.
    pub(crate) fn is_dead(&self) -> bool {
        if let Some(side_table) = self.headerless_table() {
            return side_table.is_dead();
        }
        // SAFETY: our share of the side table keeps the object's memory, and with it the isa and the header.
        self.object.is_none_or(|object| unsafe { object.as_ref() }.is_dying())
    }

    /// Whether the two were made from one object, even one that has died, or are both from [`new`](Self::new).
    pub fn ptr_eq<U: ObjectType + ?Sized>(&self, other: &Weak<U>) -> bool {
        self.object == other.object
    }

    /// Takes a share of `side_table`, which the caller's reference keeps.
    fn sharing(object: Option<NonNull<AnyObject>>, side_table: Option<NonNull<SideTable>>) -> Self {
        if let Some(side_table) = side_table {
            // SAFETY: the caller's reference to the object, strong or weak, keeps the side table.
            unsafe { side_table.as_ref() }.retain();
        }
        Self { object, side_table, class: PhantomData }
    }
}

impl<T: ObjectType + ?Sized> Id<T> {
    /// A weak reference to the object. With only a `&T` at hand, use `Weak::from`.
    #[must_use]
    pub fn downgrade(this: &Self) -> Weak<T> {
        Weak::from(&**this)
    }
}

/// A reference to an object that is being deallocated, or to a block on the stack, gives one that never upgrades.
///
/// # Panics
/// If the object was compiled by GCC, and its class has a `release` of its own, or none.
impl<T: ObjectType + ?Sized> From<&T> for Weak<T> {
    fn from(object: &T) -> Self {
        let object = object.as_object();
        if matches!(T::COUNTING, Counting::Unknown) && object.is_headerless() && object.retain_count().is_none() {
            let reason = "the runtime does not see its last release";
            panic!("cannot refer weakly to {}: {reason}", object.isa().describe_instance());
        }
        Self::sharing((!object.is_stored_with(Flags::TRANSIENT)).then(|| object.into()), object.side_table())
    }
}

/// A weak reference as the one word that C has for it.
#[inline]
pub fn weak_into_raw(weak: Weak<AnyObject>) -> Option<NonNull<AnyObject>> {
    std::mem::ManuallyDrop::new(weak).object
}

/// # Safety
/// `object` came from [`weak_into_raw`] for an object that has a header or never dies, and at most one of the results
/// for it is dropped.
#[inline]
pub unsafe fn weak_from_raw(object: Option<NonNull<AnyObject>>) -> Weak<AnyObject> {
    // SAFETY: the reference keeps the memory, and with it the isa and the header.
    Weak { object, side_table: object.and_then(|object| unsafe { object.as_ref() }.side_table()), class: PhantomData }
}

impl<T: ObjectType + ?Sized> Clone for Weak<T> {
    fn clone(&self) -> Self {
        Self::sharing(self.object, self.side_table)
    }
}

impl<T: ObjectType + ?Sized> Drop for Weak<T> {
    #[inline]
    fn drop(&mut self) {
        if let Some(side_table) = self.side_table {
            // SAFETY: we own one share, and are not used again.
            unsafe { SideTable::release(side_table) };
        }
    }
}

impl<T: ObjectType + ?Sized> Default for Weak<T> {
    fn default() -> Self {
        Self::new()
    }
}

/// By identity, as [`ptr_eq`](Weak::ptr_eq) is, so that the answer stays the same when the object dies.
impl<T: ObjectType + ?Sized, U: ObjectType + ?Sized> PartialEq<Weak<U>> for Weak<T> {
    fn eq(&self, other: &Weak<U>) -> bool {
        self.ptr_eq(other)
    }
}

impl<T: ObjectType + ?Sized> Eq for Weak<T> {}

impl<T: ObjectType + ?Sized> Hash for Weak<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.object.hash(state);
    }
}

impl<T: ObjectType + ?Sized> fmt::Debug for Weak<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("(Weak)")
    }
}

// SAFETY: C has no such type.
unsafe impl<T: ObjectType + ?Sized> Encode for Weak<T> {
    type Passing = ByValue;

    fn __zero() -> Option<Self> {
        Some(Self::new())
    }

    fn __duplicate(&self) -> Option<Self> {
        Some(self.clone())
    }

    fn __as_plain(&self) -> Option<Value> {
        Some(self.upgrade().into())
    }

    fn __from_value(value: Value) -> Option<Self> {
        value.convert::<Option<Id<T>>>().map(|object| object.as_ref().map(Id::downgrade).unwrap_or_default())
    }
}
