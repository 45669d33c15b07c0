//! What the models replace.

pub(crate) use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicPtr, AtomicU32, AtomicUsize, fence};
use std::sync::{Arc, OnceLock};
pub(super) use std::sync::{Mutex, MutexGuard};

/// A thread that is waiting for a change to what a mutex guards. It sleeps with no lock held, so another may fork.
#[derive(Clone, Default)]
pub(crate) struct Waiter(Arc<OnceLock<()>>);

impl Waiter {
    /// Returns once [`wake`](Self::wake) has been called, even if that was earlier.
    pub(crate) fn wait(&self) {
        self.0.wait();
    }

    pub(crate) fn wake(&self) {
        self.0.get_or_init(|| ());
    }
}

/// `thread_local!`, for values that are built at compile time.
macro_rules! local {
    ($($(#[$attribute:meta])* static $name:ident: $type:ty = $value:expr;)*) => {
        thread_local! { $($(#[$attribute])* static $name: $type = const { $value };)* }
    };
}

pub(crate) use local;
