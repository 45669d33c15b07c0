//! Observing with a closure.

use super::change::{Change, ObservingOptions};
use super::members_change::MembersChange;
use super::members_reporter::{MembersReporter, Notice};
use super::observation::{Handle, Observation};
use super::type_check::check_members;
use super::value_reporter::ValueReporter;
use crate::error::{Error, OrRaise};
use crate::foundation::kvc::Caller;
use crate::foundation::kvc::KeyPath;
use crate::foundation::kvc::path::members_of;
use crate::hooks::{Guard, SharedGuard};
use crate::marshal::{Encode, Return, TypeInfo};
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
    /// key of an object of the other threading, or down a chain of more than 50,000 keys.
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
        unsafe { self.observe_value(path, options, callback, Handle::into_guard) }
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
        // SAFETY: the object is thread-safe, and the callback is `Send + Sync`.
        unsafe { self.observe_value(path, options, callback, |handle| shared_guard(handle)) }
    }

    /// Calls `callback` after each change to the members of a list, with what came, went or moved. For a change made
    /// through [`mutable_array_for_key`](Self::mutable_array_for_key), that costs the same at any length.
    ///
    /// ```
    /// # use objc_core::{MembersChange, prelude::*};
    /// # use std::cell::RefCell;
    /// #[objc_class]
    /// #[derive(Default)]
    /// struct Queue {
    ///     #[objc_property]
    ///     jobs: RefCell<Vec<u32>>,
    /// }
    ///
    /// let (queue, (sender, heard)) = (Queue::new(), std::sync::mpsc::channel());
    /// let _guard = queue.observe_members(Queue::JOBS, move |change| sender.send(change.clone()).unwrap())?;
    /// queue.mutable_array_for_key(Queue::JOBS)?.push(7)?;
    /// assert_eq!(heard.try_recv(), Ok(MembersChange::Inserted { index: 0, members: vec![7] }));
    /// # Ok::<(), objc_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`observe`](Self::observe), with `T` the type of a member. Nil counts as an empty list.
    pub fn observe_members<T: Encode + 'static>(
        &self,
        key: impl KeyPath<Vec<T>>,
        callback: impl Fn(&MembersChange<T>) + 'static,
    ) -> Result<Guard, Error> {
        self.require_confined("observe_members")?;
        // SAFETY: the object is confined to this thread.
        unsafe { self.observe_list(key.path_in(self)?, callback, Handle::into_guard) }
    }

    /// [`observe_members`](Self::observe_members) for a thread-safe object. Changes that race may be heard in another
    /// order than they were made in.
    ///
    /// # Errors
    /// As there, with the two threadings exchanged.
    pub fn observe_members_shared<T: Encode + 'static>(
        &self,
        key: impl KeyPath<Vec<T>>,
        callback: impl Fn(&MembersChange<T>) + Send + Sync + 'static,
    ) -> Result<SharedGuard, Error> {
        self.require_shared("observe_members")?;
        // SAFETY: the object is thread-safe, and the callback is `Send + Sync`.
        unsafe { self.observe_list(key.path_in(self)?, callback, |handle| shared_guard(handle)) }
    }

    /// # Safety
    /// The object is confined, or the callback is `Send + Sync`.
    unsafe fn observe_value<T: Return, G>(
        &self,
        path: &str,
        options: ObservingOptions,
        callback: impl Fn(&Change<T>) + 'static,
        guard: impl FnOnce(Handle) -> G,
    ) -> Result<G, Error> {
        let reporter = || ValueReporter::new(Caller::RUST, self, path, options, move |_, change| callback(change));
        // SAFETY: the object is confined, or the callback is `Send + Sync`.
        unsafe { Observation::start(Caller::RUST, self, path, options, reporter, guard) }
    }

    /// # Safety
    /// The object is confined, or the callback is `Send + Sync`.
    unsafe fn observe_list<T: Encode + 'static, G>(
        &self,
        path: &str,
        callback: impl Fn(&MembersChange<T>) + 'static,
        guard: impl FnOnce(Handle) -> G,
    ) -> Result<G, Error> {
        let tell = move |_: &Self, notice| {
            let change = match notice {
                Notice::Whole(Change { old, new, .. }) => {
                    MembersChange::Set { old: members_of(old).or_raise(), new: members_of(new).or_raise() }
                }
                Notice::Edit(change) => change,
            };
            callback(&change.into_rust().or_raise());
        };
        let options = ObservingOptions::NONE;
        let reporter = || {
            check_members(self, path, TypeInfo::of::<T>())
                .map(|()| MembersReporter::new(Caller::RUST, self, options, tell))
        };
        // SAFETY: the object is confined, or the callback is `Send + Sync`.
        unsafe { Observation::start(Caller::RUST, self, path, options, reporter, guard) }
    }
}

/// # Safety
/// The root of the observation is thread-safe.
pub(super) unsafe fn shared_guard(handle: Handle) -> SharedGuard {
    let handle = SharedHandle(handle);
    SharedGuard::new(move || handle.end())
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
