//! Atomics that are loom's in the execution that made them.

use std::cell::Cell;
use std::ptr;
use std::sync::atomic::Ordering;

use loom::sync::atomic::AtomicUsize as Modelled;

use crate::execution;

pub type AtomicBool = Atomic<bool>;
pub type AtomicUsize = Atomic<usize>;
pub type AtomicIsize = Atomic<isize>;
pub type AtomicU32 = Atomic<u32>;
pub type AtomicPtr<T> = Atomic<*mut T>;

/// What fits in a `usize`.
pub trait Word: Copy {
    fn to_bits(self) -> usize;
    fn from_bits(bits: usize) -> Self;
}

macro_rules! integer_words {
    ($($integer:ty)*) => {$(
        impl Word for $integer {
            fn to_bits(self) -> usize {
                self as usize
            }

            fn from_bits(bits: usize) -> Self {
                bits as Self
            }
        }
    )*};
}

integer_words!(usize isize u32);

impl Word for bool {
    fn to_bits(self) -> usize {
        self.into()
    }

    fn from_bits(bits: usize) -> Self {
        bits != 0
    }
}

impl<T> Word for *mut T {
    fn to_bits(self) -> usize {
        self.expose_provenance()
    }

    fn from_bits(bits: usize) -> Self {
        ptr::with_exposed_provenance_mut(bits)
    }
}

/// The latest value comes first, since the runtime reads a class's isa as any object's.
#[repr(C)]
pub struct Atomic<T> {
    latest: Cell<T>,
    /// With the execution that it belongs to.
    modelled: Box<(usize, Modelled)>,
}

// SAFETY: loom's threads take turns on one thread of the system's.
unsafe impl<T> Sync for Atomic<T> {}
// SAFETY: loom's threads take turns on one thread of the system's.
unsafe impl<T> Send for Atomic<T> {}
impl<T> std::panic::RefUnwindSafe for Atomic<T> {}

impl<T: Word> Atomic<T> {
    #[track_caller]
    pub fn new(value: T) -> Self {
        Self { latest: Cell::new(value), modelled: Box::new((execution(), Modelled::new(value.to_bits()))) }
    }

    fn modelled(&self) -> Option<&Modelled> {
        (self.modelled.0 == execution()).then_some(&self.modelled.1)
    }

    pub fn load(&self, ordering: Ordering) -> T {
        self.modelled().map_or(self.latest.get(), |atomic| T::from_bits(atomic.load(ordering)))
    }

    pub fn store(&self, value: T, ordering: Ordering) {
        self.modelled().inspect(|atomic| atomic.store(value.to_bits(), ordering));
        self.latest.set(value);
    }

    /// `modify` does to loom's atomic what `next` does to a value.
    fn update(&self, modify: impl FnOnce(&Modelled) -> usize, next: impl FnOnce(usize) -> usize) -> T {
        let old = self.modelled().map_or(self.latest.get().to_bits(), modify);
        self.latest.set(T::from_bits(next(old)));
        T::from_bits(old)
    }

    pub fn swap(&self, value: T, ordering: Ordering) -> T {
        self.update(|atomic| atomic.swap(value.to_bits(), ordering), |_| value.to_bits())
    }

    pub fn fetch_add(&self, value: T, ordering: Ordering) -> T {
        self.update(|atomic| atomic.fetch_add(value.to_bits(), ordering), |old| old.wrapping_add(value.to_bits()))
    }

    pub fn fetch_sub(&self, value: T, ordering: Ordering) -> T {
        self.update(|atomic| atomic.fetch_sub(value.to_bits(), ordering), |old| old.wrapping_sub(value.to_bits()))
    }

    pub fn fetch_or(&self, value: T, ordering: Ordering) -> T {
        self.update(|atomic| atomic.fetch_or(value.to_bits(), ordering), |old| old | value.to_bits())
    }

    pub fn fetch_and(&self, value: T, ordering: Ordering) -> T {
        self.update(|atomic| atomic.fetch_and(value.to_bits(), ordering), |old| old & value.to_bits())
    }

    pub fn compare_exchange(&self, current: T, new: T, success: Ordering, failure: Ordering) -> Result<T, T> {
        let (current, new) = (current.to_bits(), new.to_bits());
        let (Ok(old) | Err(old)) = match self.modelled() {
            Some(atomic) => atomic.compare_exchange(current, new, success, failure),
            None => Ok(self.latest.get().to_bits()),
        };
        if old != current {
            return Err(T::from_bits(old));
        }
        self.latest.set(T::from_bits(new));
        Ok(T::from_bits(old))
    }

    pub fn fetch_update(&self, success: Ordering, failure: Ordering, next: impl Fn(T) -> Option<T>) -> Result<T, T> {
        let mut old = self.load(failure);
        while let Some(new) = next(old) {
            match self.compare_exchange(old, new, success, failure) {
                Ok(old) => return Ok(old),
                Err(found) => old = found,
            }
        }
        Err(old)
    }

    pub fn as_ptr(&self) -> *mut T {
        panic!("an object was counted without atomics; the models use only thread-safe ones")
    }
}

impl<T: Word> Default for Atomic<T> {
    #[track_caller]
    fn default() -> Self {
        Self::new(T::from_bits(0))
    }
}

/// loom fails unless every use of a count or pointer, on any thread, happened before. A flag is dropped by one of std's
/// `Arc`s, whose ordering loom does not see.
impl<T> Drop for Atomic<T> {
    fn drop(&mut self) {
        let is_flag = size_of::<T>() == size_of::<bool>();
        if !is_flag && self.modelled.0 == execution() && !std::thread::panicking() {
            self.modelled.1.with_mut(|_| ());
        }
    }
}
