//! The bodies of accessors: reading and writing each kind of field.

use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::marker::PhantomData;
use std::mem;
use std::sync::atomic::{self, Ordering};
use std::sync::{Mutex, PoisonError, RwLock};

use crate::error::OrRaise;
use crate::object::{AnyObject, Id, ObjectType};
use crate::ownership::{Copying, Weak};
use crate::registry::{ListCell, StoredList};

/// A field that can be written through `&self`. The old value is dropped last, once the field is free again, since
/// its `Drop` may use the property.
#[diagnostic::on_unimplemented(
    message = "a property cannot be stored in a `{Self}`",
    note = "use the standard library's `Cell`, `RefCell`, `Mutex`, `RwLock` or an atomic, or give `get_with` and `set_with`"
)]
pub trait Store {
    /// What the field holds.
    type Value;

    /// Replaces it.
    fn store(&self, value: Self::Value);
}

#[diagnostic::on_unimplemented(
    message = "a getter cannot copy the value out of a `{Self}`",
    note = "a property's value is `Clone`; in a `Cell` it is also `Copy` or `Default`"
)]
pub trait Load: Store {
    fn load(&self) -> Self::Value;
}

impl<T> Store for Cell<T> {
    type Value = T;

    #[inline]
    fn store(&self, value: T) {
        self.set(value);
    }
}

#[diagnostic::do_not_recommend]
impl<T: Clone + Default> Load for Cell<T> {
    #[inline]
    fn load(&self) -> T {
        let taken = Taken(self, Some(self.take()));
        let copy = taken.1.clone();
        // This drops the placeholder. Were that to panic as the function returns, the copy would leak.
        drop(taken);
        copy.unwrap_or_default()
    }
}

/// Puts a value back in its cell, even if cloning it panics.
struct Taken<'a, T>(&'a Cell<T>, Option<T>);

impl<T> Drop for Taken<'_, T> {
    #[inline]
    fn drop(&mut self) {
        if let Some(value) = self.1.take() {
            self.0.set(value);
        }
    }
}

macro_rules! borrowed {
    ($($container:ident: |$field:ident| $read:expr, $write:expr;)*) => {$(
        impl<T> Store for $container<T> {
            type Value = T;

            #[inline]
            fn store(&self, value: T) {
                let $field = self;
                let old = mem::replace(&mut *$write, value);
                drop(old);
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T: Clone> Load for $container<T> {
            #[inline]
            fn load(&self) -> T {
                let $field = self;
                T::clone(&$read)
            }
        }
    )*};
}

// A value is replaced whole, so a poisoned lock still holds a good one.
borrowed! {
    RefCell: |cell| cell.borrow(), cell.borrow_mut();
    Mutex: |lock| lock.lock().unwrap_or_else(PoisonError::into_inner), lock.lock().unwrap_or_else(PoisonError::into_inner);
    RwLock: |lock| lock.read().unwrap_or_else(PoisonError::into_inner), lock.write().unwrap_or_else(PoisonError::into_inner);
}

macro_rules! atomics {
    ($($width:literal: $($atomic:ident $value:ty),*;)*) => {$($(
        #[cfg(target_has_atomic = $width)]
        impl Store for atomic::$atomic {
            type Value = $value;

            #[inline]
            fn store(&self, value: $value) {
                // Release: pairs with the getter's acquire, as a lock around the value would.
                self.store(value, Ordering::Release);
            }
        }

        #[cfg(target_has_atomic = $width)]
        #[diagnostic::do_not_recommend]
        impl Load for atomic::$atomic {
            #[inline]
            fn load(&self) -> $value {
                // Acquire: pairs with the setter's release.
                self.load(Ordering::Acquire)
            }
        }
    )*)*};
}

atomics! {
    "8": AtomicBool bool, AtomicI8 i8, AtomicU8 u8;
    "16": AtomicI16 i16, AtomicU16 u16;
    "32": AtomicI32 i32, AtomicU32 u32;
    "64": AtomicI64 i64, AtomicU64 u64;
    "ptr": AtomicIsize isize, AtomicUsize usize;
}

/// The getter of a field that cannot change.
#[inline]
pub fn load_plain<T: Clone>(field: &T) -> T {
    field.clone()
}

/// Gives a closure in `get_with` its types.
#[inline]
pub fn get_with<C, T>(this: &C, getter: impl FnOnce(&C) -> T) -> T {
    getter(this)
}

/// Gives a closure in `set_with` its types.
#[inline]
pub fn set_with<C, T>(this: &C, value: T, setter: impl FnOnce(&C, T)) {
    setter(this, value);
}

/// Gives a closure in `validate` its types.
#[inline]
pub fn validate_with<C, T, E: Display>(
    this: &C,
    value: T,
    check: impl FnOnce(&C, T) -> Result<T, E>,
) -> Result<T, String> {
    check(this, value).map_err(|error| error.to_string())
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a weak reference to an object",
    note = "write `rc::Weak` or `sync::Weak` for the standard library's, which is then an ordinary value"
)]
#[doc(hidden)]
pub trait WeakValue {
    type Class: ObjectType + ?Sized;

    fn into_strong(self) -> Option<Id<Self::Class>>;
    fn from_strong(object: Option<Id<Self::Class>>) -> Self;
}

impl<T: ObjectType + ?Sized> WeakValue for Weak<T> {
    type Class = T;

    fn into_strong(self) -> Option<Id<T>> {
        self.upgrade()
    }

    fn from_strong(object: Option<Id<T>>) -> Self {
        object.as_ref().map(Id::downgrade).unwrap_or_default()
    }
}

impl<T: ObjectType + ?Sized> WeakValue for Option<Weak<T>> {
    type Class = T;

    fn into_strong(self) -> Option<Id<T>> {
        self?.upgrade()
    }

    fn from_strong(object: Option<Id<T>>) -> Self {
        object.as_ref().map(Id::downgrade)
    }
}

/// Treats some concrete types specially. Each inherent item exists for those, and hides the one in [`OrdinaryAccess`].
pub struct Access<T>(PhantomData<T>);

/// What [`Access`] does for every other type.
pub trait OrdinaryAccess<T> {
    /// Whether the type is a cell.
    const IS_CONTAINER: bool = false;

    /// A copy of what the field holds.
    #[inline]
    fn load(field: &T) -> T::Value
    where
        T: Load,
    {
        field.load()
    }

    /// Only a `Vec` is changed in place.
    fn list<C: ObjectType>(_: &AnyObject, _: fn(&C) -> &T) -> Option<&dyn StoredList> {
        None
    }

    /// Anything but an object is the setter's own already.
    #[inline]
    fn copy(value: T) -> T {
        value
    }
}

impl<T> OrdinaryAccess<T> for Access<T> {}

impl<T: Store + Clone> Access<T> {
    /// A cell that an alias has hidden from the macro.
    pub const IS_CONTAINER: bool = true;
}

/// Fails compilation if a field that the macro took for a plain one is a cell.
#[track_caller]
pub const fn require_plain(is_container: bool) {
    assert!(!is_container, "an alias hides this property's storage; write `Cell<T>` or `RefCell<T>` itself");
}

impl<T: Copy> Access<Cell<T>> {
    /// A `Copy` value need not be taken out to be read.
    #[inline]
    pub fn load(field: &Cell<T>) -> T {
        field.get()
    }
}

impl<T: ListCell + 'static> Access<T> {
    /// The field, if the object is a `C`.
    pub fn list<C: ObjectType>(object: &AnyObject, field: fn(&C) -> &T) -> Option<&dyn StoredList> {
        Some(field(object.downcast_ref()?))
    }
}

/// An object, or an `Option` of one.
pub trait ObjectValue {
    fn copied(self) -> Self;
}

impl<T: ObjectType + ?Sized> ObjectValue for Id<T> {
    fn copied(self) -> Self {
        T::try_copy(&self).or_raise()
    }
}

impl<T: ObjectType + ?Sized> ObjectValue for Option<Id<T>> {
    fn copied(self) -> Self {
        self.map(Id::copied)
    }
}

impl<T: ObjectValue> Access<T> {
    /// An object is sent `copy`.
    pub fn copy(value: T) -> T {
        value.copied()
    }
}
