//! Locks for an address: a weak variable's, or an atomic property's.

use objc_core::__abi;
use spin::mutex::{SpinMutex, SpinMutexGuard};
use spin::relax::Yield;

/// Locks that many addresses share. They are held for a few instructions, and never around the program's own code, so
/// they spin, which takes one atomic operation where a `Mutex` takes two.
pub(super) struct Stripes<T = ()>(pub(super) [Stripe<T>; 64]);

#[repr(align(64))]
pub(super) struct Stripe<T>(SpinMutex<T, Yield>);

impl<T> Stripe<T> {
    pub(super) const fn new(value: T) -> Self {
        Self(SpinMutex::new(value))
    }
}

impl<T> Stripes<T> {
    #[inline]
    pub(super) fn index<A>(&self, address: *const A) -> usize {
        (address.addr() >> 3 ^ address.addr() >> 9) % self.0.len()
    }

    #[inline]
    pub(super) fn try_lock<A>(&self, address: *const A) -> Option<SpinMutexGuard<'_, T, Yield>> {
        self.0[self.index(address)].0.try_lock()
    }

    #[inline]
    pub(super) fn lock<A>(&self, address: *const A) -> SpinMutexGuard<'_, T, Yield> {
        self.0[self.index(address)].0.lock()
    }

    pub(super) fn lock_all(&self) -> impl Sized {
        self.0.each_ref().map(|stripe| stripe.0.lock())
    }
}

/// A lock that is one address's alone, and that its thread may take again. It is for where the program's own code has
/// to run inside.
pub(super) struct Exclusive(usize);

impl Exclusive {
    /// The address is not that of an object, whose lock is `@synchronized`'s.
    pub(super) fn lock(address: usize) -> Self {
        __abi::enter_lock(address);
        Self(address)
    }
}

impl Drop for Exclusive {
    fn drop(&mut self) {
        // SAFETY: it matches the call in `lock`.
        unsafe { __abi::exit_lock(self.0) };
    }
}
