//! An object's observed keys, and who subscribes to each.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use super::observation::Observation;
use super::open_change::OpenChange;
use super::policy::notifies_automatically;
use super::step::Stop;
use crate::error::Error;
use crate::foundation::Caller;
use crate::foundation::kvc::accessor::Accessor;
use crate::hash::HashMap;
use crate::hooks::{CowList, Hook, HookId, Next, ObjectLock, Snapshot};
use crate::method::Frame;
use crate::object::AnyObject;
use crate::ownership::Weak;

/// The attachment of an object that has been observed: the keys that have a subscriber. Its lock comes before a key's.
struct Observed(ObjectLock<HashMap<Arc<str>, Wrapped>>);

/// A key, with the hooks around its setters.
type Wrapped = (Arc<ObservedKey>, Vec<HookId>);

/// One key of one object, and the hook around its setters.
pub(super) struct ObservedKey {
    pub(super) stop: Stop,
    /// Why Rust may not subscribe, where Objective-C has had an unsafe setter wrapped.
    refusal: Option<Error>,
    subscribers: ObjectLock<CowList<Observation>>,
}

impl Hook for ObservedKey {
    fn run(&self, receiver: &AnyObject, frame: &mut dyn Frame, next: &Next<'_>) -> Result<(), Error> {
        if receiver.is_dying() {
            return next.call(receiver, frame);
        }
        let subscribers = self.subscribers();
        if let [(_, Some(only))] = &*subscribers
            && let Some(outcome) = only.report_set(receiver, frame, next)
        {
            return outcome;
        }
        self.tell_all(subscribers, receiver, frame, next)
    }
}

impl ObservedKey {
    #[inline(never)]
    fn tell_all(
        &self,
        subscribers: Snapshot<Observation>,
        receiver: &AnyObject,
        frame: &mut dyn Frame,
        next: &Next<'_>,
    ) -> Result<(), Error> {
        let mut change = OpenChange::new(receiver, &self.stop, subscribers);
        change.begin(|subscriber| subscriber.will_set(receiver, next.selector, frame));
        next.call(receiver, frame)?;
        change.finish();
        Ok(())
    }

    #[inline(always)]
    pub(super) fn subscribers(&self) -> Snapshot<Observation> {
        self.subscribers.read(CowList::snapshot)
    }

    #[inline(always)]
    pub(super) fn change<'a>(&'a self, object: &'a AnyObject) -> OpenChange<'a> {
        OpenChange::new(object, &self.stop, self.subscribers())
    }
}

/// Lets the other objects on their paths go of the observations that start at a dying one.
impl Drop for Observed {
    fn drop(&mut self) {
        // Unlike a map, a `Vec` goes on dropping after one callback's captures panic.
        let keys: Vec<_> = self.0.get_mut().drain().collect();
        for (_, (key, _)) in &keys {
            for subscriber in key.subscribers().iter().flat_map(|(_, subscriber)| subscriber) {
                subscriber.end_if_rooted_at(key.stop.address);
            }
        }
    }
}

/// An observation's place among one key's subscribers, which it leaves when this is dropped.
pub(super) struct Subscription {
    pub(super) object: Weak<AnyObject>,
    key: Arc<str>,
    id: u64,
}

impl Subscription {
    /// # Safety
    /// The object is counted. If it is thread-safe, the observation can be used and dropped on any thread.
    pub(super) unsafe fn new(object: &AnyObject, stop: &Stop, observation: &Arc<Observation>) -> Result<Self, Error> {
        let caller = observation.route.caller;
        // SAFETY: the observation suits the object's threading, and all else in it is locked and counted to suit that.
        let observed = unsafe { object.attachment_with(|| Observed(ObjectLock::new(object, HashMap::default()))) };
        let join = |(observed_key, _): &Wrapped| match &observed_key.refusal {
            Some(refusal) if caller.is_rust() => Err(refusal.clone()),
            _ => Ok(observed_key.subscribers.lock().add(Arc::clone(observation))),
        };
        let existing = observed.0.lock().get(&stop.key).map(join);
        let id = match existing {
            Some(id) => id,
            None => {
                // This sends messages, so it is done unlocked, and another subscriber may get there first.
                // SAFETY: the object is counted, and every subscriber comes through this function.
                let new = unsafe { wrap_setters(caller, object, stop) }?;
                let (id, spare) = match observed.0.lock().entry(stop.key.clone()) {
                    Entry::Occupied(winner) => (join(winner.get()), new.1),
                    Entry::Vacant(free) => (join(free.insert(new)), Vec::new()),
                };
                remove_hooks(object, &spare);
                id
            }
        }?;
        Ok(Self { object: Weak::from(object), key: stop.key.clone(), id })
    }
}

/// # Safety
/// As for [`Subscription::new`], for every observation that will subscribe.
unsafe fn wrap_setters(caller: Caller, object: &AnyObject, stop: &Stop) -> Result<Wrapped, Error> {
    let mut setters: Vec<Accessor> = Vec::new();
    if notifies_automatically(caller, object, &stop.key)? {
        setters = object.ask_isa(|isa| Accessor::setters(caller, isa, &stop.key).collect::<Result<_, _>>())?;
        setters.sort_by_key(|setter| setter.selector.identity());
        setters.dedup_by_key(|setter| setter.selector);
    }
    let refusal = setters.iter().find_map(|setter| setter.require_safe(object.isa()).err());
    let subscribers = ObjectLock::new(object, CowList::new(object.crosses_threads()));
    #[expect(clippy::arc_with_non_send_sync, reason = "it crosses threads when its object does")]
    let observed_key = Arc::new(ObservedKey { stop: stop.clone(), refusal, subscribers });
    let mut hooks = Vec::new();
    for setter in setters {
        // SAFETY: if the object is thread-safe, the key's lock is a mutex and its subscribers can cross threads.
        let hook = unsafe { object.add_hook(setter.selector, observed_key.clone()) };
        hooks.push(hook.inspect_err(|_| remove_hooks(object, &hooks))?);
    }
    Ok((observed_key, hooks))
}

fn remove_hooks(object: &AnyObject, hooks: &[HookId]) {
    for hook in hooks {
        object.remove_hook(*hook);
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let Some(object) = self.object.upgrade() else { return };
        let Some(observed) = object.observed() else { return };
        let mut keys = observed.0.lock();
        let Entry::Occupied(entry) = keys.entry(self.key.clone()) else { return };
        let mut subscribers = entry.get().0.subscribers.lock();
        let (observation, was_last) = (subscribers.remove(self.id), subscribers.is_empty());
        drop(subscribers);
        let hooks = if was_last { entry.remove().1 } else { Vec::new() };
        drop(keys);
        remove_hooks(&object, &hooks);
        drop(observation);
    }
}

impl AnyObject {
    pub(super) fn observed_key(&self, key: &str) -> Option<Arc<ObservedKey>> {
        Some(Arc::clone(&self.observed()?.0.lock().get(key)?.0))
    }

    /// A dying object notifies nobody.
    fn observed(&self) -> Option<&Observed> {
        // SAFETY: only `Subscription::new` puts an observation in.
        unsafe { self.existing_attachment() }.filter(|_| !self.is_dying())
    }
}
