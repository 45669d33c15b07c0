//! Observing with a closure.

use super::change::{Change, ObservingOptions};
use super::observation::{Handle, Observation};
use crate::error::Error;
use crate::foundation::kvc::Caller;
use crate::foundation::kvc::KeyPath;
use crate::hooks::{Guard, SharedGuard};
use crate::marshal::Return;
use crate::object::AnyObject;

impl AnyObject {
    /// Calls `callback` after each change to a key or key path, until the guard is dropped or the object dies.
    ///
    /// `T` is the value's own type, an `Option` of it, or [`Value`](crate::Value). A path with a link that can be nil
    /// takes one of the last two.
    ///
    /// ```
    /// # use objc_core::prelude::*;
    /// # use std::cell::Cell;
    /// #[objc_class]
    /// #[derive(Default)]
    /// struct Score {
    ///     #[objc_property]
    ///     points: Cell<u32>,
    /// }
    ///
    /// let score = Score::new();
    /// let _guard = score.observe(Score::POINTS, |change| assert_eq!((change.old, change.new), (0, 3)))?;
    /// score.set_points(3);
    /// # Ok::<(), objc_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a key is unknown, the value is not a `T`, or an accessor is unsafe. Also if the object is thread-safe, which
    /// takes [`observe_shared`](Self::observe_shared), or the path leads to a settable key of one.
    ///
    /// # Panics
    /// Behind a nil link, a path is checked by the class that the link's type names. Where that does not decide, as for
    /// an `Id<AnyObject>` or a key that only a subclass has, a setter that later makes the path lead to an unknown key,
    /// or to a value that is not a `T`, panics once the link is stored. So does one that makes it lead to a settable
    /// key of an object of the other threading, or to more than 50,000 keys.
    pub fn observe<T: Return>(
        &self,
        key: impl KeyPath<T>,
        callback: impl Fn(&Change<T>) + 'static,
    ) -> Result<Guard, Error> {
        self.observe_with(key, ObservingOptions::NONE, callback)
    }

    /// [`observe`](Self::observe), with initial or prior notifications too.
    ///
    /// # Errors
    /// As there.
    pub fn observe_with<T: Return>(
        &self,
        key: impl KeyPath<T>,
        options: ObservingOptions,
        callback: impl Fn(&Change<T>) + 'static,
    ) -> Result<Guard, Error> {
        self.require_confined("observe")?;
        let path = key.path_in(self)?;
        // SAFETY: the object is confined to this thread.
        unsafe {
            Observation::start(Caller::RUST, self, path, options, move |_, change| callback(change), Handle::into_guard)
        }
    }

    /// [`observe`](Self::observe) for a thread-safe object. The callback runs on whichever thread makes a change,
    /// perhaps on several at once, and one that has started may outlast its guard.
    ///
    /// # Errors
    /// As there, with the two threadings exchanged; also for a class or tagged pointer.
    pub fn observe_shared<T: Return>(
        &self,
        key: impl KeyPath<T>,
        callback: impl Fn(&Change<T>) + Send + Sync + 'static,
    ) -> Result<SharedGuard, Error> {
        self.observe_shared_with(key, ObservingOptions::NONE, callback)
    }

    /// [`observe_shared`](Self::observe_shared), with initial or prior notifications too.
    ///
    /// # Errors
    /// As there.
    pub fn observe_shared_with<T: Return>(
        &self,
        key: impl KeyPath<T>,
        options: ObservingOptions,
        callback: impl Fn(&Change<T>) + Send + Sync + 'static,
    ) -> Result<SharedGuard, Error> {
        self.require_shared("observe")?;
        let path = key.path_in(self)?;
        let guard = |handle| {
            let handle = SharedHandle(handle);
            SharedGuard::new(move || handle.end())
        };
        // SAFETY: the callback is `Send + Sync`.
        unsafe { Observation::start(Caller::RUST, self, path, options, move |_, change| callback(change), guard) }
    }
}

/// The handle of an observation whose root is thread-safe.
struct SharedHandle(Handle);

// SAFETY: such an observation has a `Send + Sync` callback, holds only thread-safe objects, takes its locks as shared,
// and keeps each old value to its own thread.
unsafe impl Send for SharedHandle {}
// SAFETY: all that is shared is behind a mutex, and the callback is `Sync`.
unsafe impl Sync for SharedHandle {}

impl SharedHandle {
    fn end(&self) {
        self.0.end();
    }
}
