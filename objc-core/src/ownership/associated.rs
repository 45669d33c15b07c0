//! Values attached to an object from outside its class.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;
use std::{fmt, mem, ptr};

use crate::error::{Error, type_name};
use crate::hash::HashMap;
use crate::object::AnyObject;
use crate::sync::Mutex;
use crate::sync::statics::AtomicBool;

/// Names one associated value of type `T`. Keep it in a `static`: its address is its identity.
///
/// Objective-C's policies are types here: `Id<T>` retains and `Weak<T>` does not.
///
/// ```
/// use objc_core::{AssociationKey, prelude::*};
///
/// static NICKNAME: AssociationKey<String> = AssociationKey::new();
///
/// let object = NSObject::new();
/// object.set_associated(&NICKNAME, "Bob".into())?;
/// assert_eq!(object.associated(&NICKNAME).as_deref(), Some("Bob"));
/// # Ok::<(), objc_core::Error>(())
/// ```
pub struct AssociationKey<T> {
    /// Gives the key an address of its own, and stops a `const` one from being borrowed for `'static`.
    _identity: AtomicBool,
    value: PhantomData<fn(T) -> T>,
}

impl<T> AssociationKey<T> {
    /// A new key.
    #[expect(clippy::new_without_default, reason = "a key is only of use in a `static`")]
    pub const fn new() -> Self {
        Self { _identity: AtomicBool::new(false), value: PhantomData }
    }

    fn identity(&'static self) -> usize {
        ptr::from_ref(self).addr()
    }
}

impl<T> fmt::Debug for AssociationKey<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AssociationKey<{}>({self:p})", type_name::<T>())
    }
}

/// Those of both languages, by the address of the key. Values are counted so that each is cloned and dropped outside
/// the lock.
#[derive(Default)]
struct Associations(Mutex<HashMap<usize, Arc<dyn Any>>>);

impl Associations {
    fn clear(&self) {
        let values = mem::take(&mut *self.0.lock());
        // A `Vec` drops the rest after one value panics, where a map would leak them.
        drop(Vec::from_iter(values.into_values()));
    }
}

impl Drop for Associations {
    fn drop(&mut self) {
        self.clear();
    }
}

impl AnyObject {
    /// A clone of the value under `key`.
    pub fn associated<T: Clone + 'static>(&self, key: &'static AssociationKey<T>) -> Option<T> {
        self.association(key.identity())?.downcast_ref().cloned()
    }

    /// Sets the value under `key`, which is dropped when it is replaced or removed, or after the object's fields.
    ///
    /// # Errors
    /// If the object is thread-safe, as classes and tagged pointers are. Those take
    /// [`set_associated_shared`](Self::set_associated_shared).
    pub fn set_associated<T: 'static>(&self, key: &'static AssociationKey<T>, value: T) -> Result<(), Error> {
        self.require_confined("set_associated")?;
        // SAFETY: the object is confined to this thread.
        unsafe { self.associate(key.identity(), value) };
        Ok(())
    }

    /// [`set_associated`](Self::set_associated) for any object.
    pub fn set_associated_shared<T: Send + Sync + 'static>(&self, key: &'static AssociationKey<T>, value: T) {
        // SAFETY: it is `Send + Sync`.
        unsafe { self.associate(key.identity(), value) }
    }

    /// Removes the value under `key`, and says whether there was one.
    pub fn remove_associated<T>(&self, key: &'static AssociationKey<T>) -> bool {
        self.dissociate(key.identity())
    }

    /// Removes every associated value.
    pub fn clear_associated(&self) {
        if let Some(associations) = self.associations() {
            associations.clear();
        }
    }

    /// # Safety
    /// The object is confined, or `T` is `Send + Sync`.
    pub(crate) unsafe fn associate<T: 'static>(&self, key: usize, value: T) {
        // SAFETY: the object is confined, or the value is `Send + Sync`.
        let old = unsafe { self.attachment::<Associations>() }.0.lock().insert(key, Arc::new(value));
        drop(old);
    }

    pub(crate) fn association(&self, key: usize) -> Option<Arc<dyn Any>> {
        self.associations()?.0.lock().get(&key).cloned()
    }

    pub(crate) fn dissociate(&self, key: usize) -> bool {
        self.associations().and_then(|all| all.0.lock().remove(&key)).is_some()
    }

    fn associations(&self) -> Option<&Associations> {
        // SAFETY: only `associate` puts anything in.
        unsafe { self.existing_attachment() }
    }
}
