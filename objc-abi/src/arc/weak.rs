//! `__weak` variables. Each holds one of `objc-core`'s weak references as a word, so there is no table of them.

use std::cell::UnsafeCell;
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use objc_core::__abi::{self, Ordinary};
use objc_core::{AnyObject, Weak};

use super::stripes::{Exclusive, Stripe, Stripes};
use super::{autorelease, counts_by_message, retain};
use crate::c::{Object, give, hook};
use crate::failure::abort;

hook!(
/// Says whether an object that counts for itself is alive, by returning it or nil. It does not retain it.
_objc_weak_load: fn(&AnyObject) -> Object);

/// A variable is read and written under its lock, since C may use it from several threads.
pub(super) static LOCKS: Stripes = Stripes([const { Stripe::new(()) }; _]);

/// Keeps an object that counts for itself from being ended between the hook's answer and the retain.
fn lock_life(object: &AnyObject) -> Exclusive {
    Exclusive::lock(object.as_ptr().addr() + 1)
}

#[repr(transparent)]
pub(crate) struct WeakSlot(UnsafeCell<Option<NonNull<AnyObject>>>);

impl WeakSlot {
    /// Sets a variable that nothing else can see yet, and that holds nothing.
    fn initialize(&self, weak: Weak<AnyObject>) {
        // SAFETY: nothing else uses a slot while it is initialised.
        unsafe { self.0.get().write(__abi::weak_into_raw(weak)) }
    }

    fn replace(&self, weak: Weak<AnyObject>) -> Weak<AnyObject> {
        let _lock = LOCKS.lock(self);
        // SAFETY: the lock is held, and the variable owned what it held.
        unsafe { __abi::weak_from_raw(self.0.get().replace(__abi::weak_into_raw(weak))) }
    }

    #[inline]
    fn with<R>(&self, read: impl FnOnce(&mut Weak<AnyObject>, Object) -> R) -> R {
        let _lock = LOCKS.lock(self);
        // SAFETY: the lock is held, and the variable owns the reference before and after. That keeps the isa readable.
        unsafe {
            let raw = *self.0.get();
            let mut weak = ManuallyDrop::new(__abi::weak_from_raw(raw));
            let result = read(&mut weak, raw.map(|object| object.as_ref()));
            self.initialize(ManuallyDrop::into_inner(weak));
            result
        }
    }

    /// Stores `value`, or nil if it is dying, and returns which.
    pub(crate) fn store(&self, value: Object) -> Object {
        let value = unless_dying(value);
        self.replace(value.map(Weak::from).unwrap_or_default());
        value
    }

    /// A reference that the caller owns, if the object lives.
    #[inline]
    fn load_retained(&self) -> Object {
        let Some(lock) = LOCKS.try_lock(self) else { return self.load_unusual() };
        // SAFETY: the lock is held, and the variable's reference keeps the memory.
        let object = unsafe { (*self.0.get())?.as_ref() };
        let is_retained = Ordinary::new(object).is_some_and(Ordinary::retain_if_alive);
        drop(lock);
        if is_retained { Some(object) } else { self.load_unusual() }
    }

    /// The same when the lock is taken, or the object has died, has no count, or keeps its own. A dead one's memory is
    /// let go.
    #[inline(never)]
    fn load_unusual(&self) -> Object {
        // An object that counts for itself is retained outside the lock, since that runs its code.
        let loaded = self.with(|weak, object| match object.filter(|object| counts_by_message(object)) {
            Some(object) => Err((weak.clone(), object)),
            None => Ok(weak.upgrade().or_else(|| {
                *weak = Weak::new();
                None
            })),
        });
        match (loaded, _objc_weak_load.get()) {
            (Ok(object), _) => object.map(give),
            (Err((_memory, object)), Some(hook)) => {
                let _life = lock_life(object);
                retain(hook(unless_dying(Some(object))?))
            }
            (Err((weak, _)), None) => weak.upgrade().map(give),
        }
    }

    pub(crate) fn load(&self) -> Object {
        autorelease(self.load_retained())
    }
}

fn unless_dying(object: Object) -> Object {
    // A variable is only the object's address, which says nothing once a Foundation has freed the memory.
    if __abi::is_headerless(object?) {
        abort(format_args!("a weak variable cannot hold an instance of {}, which GCC compiled", object?.class()));
    }
    object.filter(|object| object.retain_count() != Some(0))
}

#[unsafe(no_mangle)]
extern "C" fn objc_initWeak(location: &WeakSlot, value: Object) -> Object {
    let value = unless_dying(value);
    location.initialize(value.map(Weak::from).unwrap_or_default());
    value
}

#[unsafe(no_mangle)]
extern "C" fn objc_storeWeak(location: &WeakSlot, value: Object) -> Object {
    location.store(value)
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_loadWeakRetained(location: &WeakSlot) -> Object {
    location.load_retained()
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_loadWeak(location: &WeakSlot) -> Object {
    location.load()
}

#[unsafe(no_mangle)]
extern "C" fn objc_copyWeak(to: &WeakSlot, from: &WeakSlot) {
    to.initialize(from.with(|weak, _| weak.clone()));
}

#[unsafe(no_mangle)]
extern "C" fn objc_moveWeak(to: &WeakSlot, from: &WeakSlot) {
    to.initialize(from.replace(Weak::new()));
}

#[unsafe(no_mangle)]
extern "C" fn objc_destroyWeak(location: &WeakSlot) {
    location.store(None);
}

/// A root class that counts for itself calls this before `dealloc`. Says whether the object may now be disposed of.
///
/// # Safety
/// The caller is about to deallocate the object.
#[unsafe(no_mangle)]
unsafe extern "C" fn objc_delete_weak_refs(object: Object) -> bool {
    let _life = object.filter(|object| counts_by_message(object)).map(lock_life);
    let is_unowned = |object: &&AnyObject| counts_by_message(object) || object.retain_count() == Some(0);
    // SAFETY: the caller is about to dispose of it.
    object.filter(is_unowned).map(|object| unsafe { __abi::mark_dying(object) }).is_some()
}
