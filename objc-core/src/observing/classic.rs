//! Observing as Objective-C writes it: an observer object that is sent a message.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::ffi::c_void;
use std::ptr;

use super::caller::{Caller, Notification};
use super::change::{Change, ObservingOptions, Phase};
use super::coding::cannot;
use super::key::require_valid_path;
use super::observation::{Handle, Observation};
use crate::error::{Error, ErrorKind, OrRaise};
use crate::foundation::NSString;
use crate::hash::HashMap;
use crate::hooks::{Guard, ObjectLock};
use crate::marshal::Value;
use crate::object::{AnyObject, Id};
use crate::ownership::Weak;
use crate::{objc_class, sel};

/// What `observeValueForKeyPath:ofObject:change:context:` is told. It stands in for Foundation's change dictionary.
#[objc_class]
#[derive(Debug)]
pub struct NSKeyValueChange {
    old: Option<Value>,
    new: Option<Value>,
    phase: Phase,
}

/// `NSKeyValueChangeSetting`. The other kinds are about collections.
const SETTING: usize = 1;

#[objc_class]
impl NSKeyValueChange {
    fn of(change: &Change<Value>, options: ObservingOptions) -> Id<Self> {
        let Change { old, new, phase } = change;
        let wanted = |option, absent_in| options.contains(option) && *phase != absent_in;
        Id::new(NSKeyValueChangeIvars {
            old: wanted(ObservingOptions::OLD, Phase::Initial).then(|| old.clone()),
            new: wanted(ObservingOptions::NEW, Phase::Prior).then(|| new.clone()),
            phase: *phase,
        })
    }

    /// The value before the change, if it was asked for and this is not the initial notification.
    pub fn old_value(&self) -> Option<&Value> {
        self.old.as_ref()
    }

    /// The value after the change, if it was asked for and this is not a prior notification.
    pub fn new_value(&self) -> Option<&Value> {
        self.new.as_ref()
    }

    /// Why the observer is being told.
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// The entry `kind`, `old`, `new` or `notificationIsPrior` of the dictionary. A value that is nil, or is not an
    /// object, string or number, is left out.
    #[objc_method]
    pub fn object_for_key(&self, key: &NSString) -> Option<Id<AnyObject>> {
        let value = key.with_str(|key| match key {
            "kind" => Some(SETTING.into()),
            "old" => self.old.clone(),
            "new" => self.new.clone(),
            "notificationIsPrior" => (self.phase == Phase::Prior).then_some(true.into()),
            _ => None,
        });
        value?.convert()
    }

    #[objc_method]
    fn object_for_keyed_subscript(&self, key: &NSString) -> Option<Id<AnyObject>> {
        self.object_for_key(key)
    }
}

/// By the observer's address, which a registration's weak reference keeps from being reused, and the path.
#[derive(Default)]
struct Observers(ObjectLock<HashMap<(usize, Box<str>), Registrations>>);

/// One observer's registrations for one path, indexed so that either form of removal finds the newest at once.
#[derive(Default)]
struct Registrations {
    by_age: BTreeMap<u64, (usize, Guard)>,
    by_context: HashMap<usize, Vec<u64>>,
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
        let (observer, text) = (Weak::from(observer), NSString::from_str(path));
        let notify = move |object: &AnyObject, change: &Change<Value>| {
            let Some(observer) = observer.upgrade() else {
                // Objective-C removes an observer in its `dealloc`, which may still be running.
                if self.is_rust() {
                    object.forget_observer(address, &text.to_string());
                }
                return;
            };
            let (change, context) = (NSKeyValueChange::of(change, options), ptr::with_exposed_provenance_mut(context));
            let arguments: Notification<'_> = (&text, object, &change, context);
            match self.compiled() {
                Some(keys) => keys.notify(&observer, arguments),
                None => observer.send(sel!(observeValueForKeyPath:ofObject:change:context:), arguments).or_raise(),
            }
        };
        let register = |handle: Handle| {
            // SAFETY: the observation of a thread-safe object can be ended on any thread.
            let mut observers = unsafe { object.attachment::<Observers>() }.0.lock(object.crosses_threads());
            observers.entry((address, path.into())).or_default().add(context, handle.into_guard());
        };
        // SAFETY: if the object is thread-safe, so is the string, and so is the observer unless Objective-C answers for
        // it. All else is plain data.
        unsafe { Observation::start(self, object, path, options, notify, register) }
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
            let mut observers = observers.0.lock(self.crosses_threads());
            let Entry::Occupied(mut own) = observers.entry((observer.address(), path.into())) else { return None };
            let guard = own.get_mut().remove(context.map(<*mut c_void>::addr));
            if own.get().by_age.is_empty() {
                own.remove();
            }
            guard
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
    fn forget_observer(&self, address: usize, path: &str) {
        drop(self.observers().and_then(|all| all.0.lock(self.crosses_threads()).remove(&(address, path.into()))));
    }

    fn observers(&self) -> Option<&Observers> {
        // SAFETY: only `add_observer` puts anything in.
        unsafe { self.existing_attachment() }
    }
}
