//! Observing as Objective-C writes it: an observer object that is sent a message.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;

use super::members_reporter::{MembersReporter, Notice};
use super::observation::{Handle, Observation};
use super::value_reporter::ValueReporter;
use super::{Change, MembersChange, NSKeyValueChange, ObservingOptions};
use crate::error::{Error, ErrorKind, OrRaise};
use crate::foundation::kvc::coding::cannot;
use crate::foundation::kvc::known_keys::types_along;
use crate::foundation::{Caller, NSString, Notification, require_valid_path};
use crate::hash::HashMap;
use crate::hooks::{Guard, ObjectLock};
use crate::marshal::Value;
use crate::object::{AnyObject, Id};
use crate::ownership::Weak;
use crate::sel;

/// The other object's address, which a weak reference keeps from being reused, and the path.
type Pairing = (usize, Arc<str>);

/// On an observed object: its observers' registrations.
struct Observers(ObjectLock<HashMap<Pairing, Registrations>>);

/// On an observer: the objects that it observes, and that whichever thread it dies on may use. It leaves them as it
/// dies. Any other object finds out for itself, at the next change or as its list of observers grows.
struct Subjects {
    address: usize,
    objects: ObjectLock<HashMap<Pairing, Weak<AnyObject>>>,
}

impl Drop for Subjects {
    fn drop(&mut self) {
        for ((_, path), object) in self.objects.get_mut().drain() {
            if let Some(object) = object.upgrade() {
                object.forget_observer((self.address, path));
            }
        }
    }
}

/// One observer's registrations for one path, indexed so that either form of removal finds the newest at once.
struct Registrations {
    observer: Weak<AnyObject>,
    /// Their key among the observer's [`Subjects`], if they are there.
    subject: Option<Pairing>,
    by_age: BTreeMap<u64, (usize, Guard)>,
    by_context: HashMap<usize, Vec<u64>>,
}

impl Drop for Registrations {
    fn drop(&mut self) {
        let Some(subject) = &self.subject else { return };
        let Some(observer) = self.observer.upgrade() else { return };
        // SAFETY: only `add_observer` puts anything in.
        if let Some(subjects) = unsafe { observer.existing_attachment::<Subjects>() } {
            remove_and_shrink(&mut subjects.objects.lock(), subject);
        }
    }
}

fn remove_and_shrink<T>(map: &mut HashMap<Pairing, T>, key: &Pairing) -> Option<T> {
    let removed = map.remove(key);
    if map.len() * 4 < map.capacity() {
        map.shrink_to_fit();
    }
    removed
}

impl Registrations {
    fn add(&mut self, context: usize, guard: Guard) {
        let age = self.by_age.last_key_value().map_or(0, |(newest, _)| newest + 1);
        self.by_age.insert(age, (context, guard));
        self.by_context.entry(context).or_default().push(age);
    }

    fn remove(&mut self, context: Option<usize>) -> Option<Guard> {
        let context = context.or_else(|| Some(self.by_age.last_key_value()?.1.0))?;
        let Entry::Occupied(mut ages) = self.by_context.entry(context) else { return None };
        let age = ages.get_mut().pop()?;
        if ages.get().is_empty() {
            ages.remove();
        }
        Some(self.by_age.remove(&age)?.1)
    }
}

impl Caller {
    /// `addObserver:forKeyPath:options:context:`.
    pub fn add_observer(
        self,
        object: &AnyObject,
        observer: &AnyObject,
        path: &str,
        options: ObservingOptions,
        context: *mut c_void,
    ) -> Result<(), Error> {
        require_valid_path(path)?;
        if object.is_thread_safe() && !self.may_share(observer) {
            let observer = observer.isa().describe_instance();
            let message = format!("it is thread-safe, but the observer, {observer}, is confined to its thread");
            return Err(cannot("observe", object, path)(Error::new(ErrorKind::ThreadConfined, message)));
        }
        let (address, context) = (observer.address(), context.expose_provenance());
        let (weak, text, shared_path) = (Weak::from(observer), NSString::from_str(path), Arc::<str>::from(path));
        let notify = move |object: &AnyObject, change: Id<NSKeyValueChange>| {
            let Some(observer) = weak.upgrade() else {
                // Objective-C removes an observer in its `dealloc`, which may still be running.
                if self.is_rust() {
                    object.forget_observer((address, text.to_string().into()));
                }
                return;
            };
            let arguments: Notification<'_> = (&text, object, &change, ptr::with_exposed_provenance_mut(context));
            match self.objc_keys() {
                Some(keys) => keys.notify(&observer, arguments),
                None => observer.send(sel!(observeValueForKeyPath:ofObject:change:context:), arguments).or_raise(),
            }
        };
        let register = |handle: Handle| {
            let is_paired = self.may_share(object) == self.may_share(observer) && observer.retain_count().is_some();
            let subject = is_paired.then(|| (object.address(), shared_path.clone()));
            if let Some(subject) = &subject {
                let new = || Subjects { address, objects: ObjectLock::new(observer, HashMap::default()) };
                // SAFETY: the object may be used on any thread that the observer may.
                unsafe { observer.attachment_with(new) }.objects.lock().insert(subject.clone(), Weak::from(object));
            }
            // SAFETY: the observation of a thread-safe object can be ended on any thread.
            let mut observers =
                unsafe { object.attachment_with(|| Observers(ObjectLock::new(object, HashMap::default()))) }.0.lock();
            let mut dead = Vec::new();
            // Only when the table is full, and then making as much room again, so that each addition pays a fixed
            // share.
            if self.is_rust() && observers.len() == observers.capacity() {
                dead.extend(observers.extract_if(|_, own| own.observer.is_dead()));
                let living = observers.len();
                observers.reserve(living);
            }
            let new = || Registrations {
                observer: Weak::from(observer),
                subject,
                by_age: BTreeMap::new(),
                by_context: HashMap::default(),
            };
            observers.entry((address, shared_path)).or_insert_with(new).add(context, handle.into_guard());
            drop((observers, dead));
        };
        // The types say this on Objective-C's behalf too, since only Rust declares a list.
        let types = types_along(Self::RUST, object, path).unwrap_or_default();
        let is_list = types.get(path.split('.').count() - 1).is_some_and(|own| own.member_type().is_some());
        // SAFETY: if the object is thread-safe, so is the string, and so is the observer unless Objective-C answers for
        // it. All else is plain data.
        unsafe {
            if is_list {
                let tell = move |object: &AnyObject, notice| match notice {
                    Notice::Whole(change) => notify(object, NSKeyValueChange::of(&change, options)),
                    // Foundation has no kind of change for a move.
                    Notice::Edit(MembersChange::Moved { from, to, member }) => {
                        let removal = MembersChange::Removed { index: from, members: vec![member.clone()] };
                        notify(object, NSKeyValueChange::of_members(removal, options));
                        let insertion = MembersChange::Inserted { index: to, members: vec![member] };
                        notify(object, NSKeyValueChange::of_members(insertion, options));
                    }
                    Notice::Edit(change) => notify(object, NSKeyValueChange::of_members(change, options)),
                };
                let reporter = || Ok(MembersReporter::new(self, object, options, tell));
                return Observation::start(self, object, path, options, reporter, register);
            }
            let tell =
                move |object: &AnyObject, change: &Change<Value>| notify(object, NSKeyValueChange::of(change, options));
            let reporter = || ValueReporter::new(self, object, path, options, tell);
            Observation::start(self, object, path, options, reporter, register)
        }
    }
}

impl AnyObject {
    /// Has `observer` sent `observeValueForKeyPath:ofObject:change:context:` for each change to a key or key path:
    /// `addObserver:forKeyPath:options:context:`. Neither object is retained, and either may die first.
    ///
    /// # Errors
    /// As for [`observe`](Self::observe), except that a thread-safe object takes a thread-safe observer.
    pub fn add_observer(
        &self,
        observer: &AnyObject,
        path: impl AsRef<str>,
        options: ObservingOptions,
        context: *mut c_void,
    ) -> Result<(), Error> {
        Caller::RUST.add_observer(self, observer, path.as_ref(), options, context)
    }

    /// Ends the newest of the observer's registrations for `path`, or of those with `context` if one is given:
    /// `removeObserver:forKeyPath:` and `removeObserver:forKeyPath:context:`.
    ///
    /// # Errors
    /// If there is no such registration.
    pub fn remove_observer(
        &self,
        observer: &AnyObject,
        path: impl AsRef<str>,
        context: Option<*mut c_void>,
    ) -> Result<(), Error> {
        let path = path.as_ref();
        let guard = self.observers().and_then(|observers| {
            let (mut observers, key) = (observers.0.lock(), (observer.address(), path.into()));
            let own = observers.get_mut(&key)?;
            let guard = own.remove(context.map(<*mut c_void>::addr))?;
            Some((guard, own.by_age.is_empty().then(|| remove_and_shrink(&mut observers, &key))))
        });
        guard.map(drop).ok_or_else(|| {
            let (observer, object) = (observer.isa().describe_instance(), self.isa().describe_instance());
            let message = format!(
                "cannot remove {observer} for the key path `{path}` from {object}, because it is not registered as an \
                 observer{}",
                if context.is_some() { " with that context" } else { "" }
            );
            Error::new(ErrorKind::NotFound, message)
        })
    }

    /// Ends the registrations of an observer that has died.
    fn forget_observer(&self, key: Pairing) {
        drop(self.observers().and_then(|all| remove_and_shrink(&mut all.0.lock(), &key)));
    }

    fn observers(&self) -> Option<&Observers> {
        // SAFETY: only `add_observer` puts anything in.
        unsafe { self.existing_attachment() }
    }
}
