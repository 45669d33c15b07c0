//! Guards that end a hook, an observation or a trace.

use std::fmt;

macro_rules! guard {
    ($(#[$doc:meta])* $name:ident $(: $($bound:ident)+)?) => {
        $(#[$doc])*
        #[must_use = "dropping the guard ends what it guards; call `keep` to leave that in place"]
        pub struct $name(Option<Box<dyn FnOnce() $($(+ $bound)+)?>>);

        impl $name {
            pub(crate) fn new(end: impl FnOnce() $($(+ $bound)+)? + 'static) -> Self {
                Self(Some(Box::new(end)))
            }

            /// Leaves what this guards in place for as long as its class or object lives.
            pub fn keep(mut self) {
                self.0 = None;
            }
        }

        impl Drop for $name {
            fn drop(&mut self) {
                if let Some(end) = self.0.take() {
                    end();
                }
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    };
}

guard! {
    /// Ends a hook, observation or trace on one confined object when dropped. It does not keep the object alive.
    Guard
}

guard! {
    /// Ends a hook, observation or trace on a class or a thread-safe object when dropped, on any thread. It does not
    /// keep the object alive.
    SharedGuard: Send Sync
}

/// Lets one collection hold guards of both kinds.
impl From<SharedGuard> for Guard {
    fn from(mut shared: SharedGuard) -> Self {
        Self(shared.0.take().map(|end| end as _))
    }
}
