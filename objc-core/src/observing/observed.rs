//! An object's observed keys: who subscribes to each, and telling them of a change.

use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::thread::ThreadId;

use super::accessor::Accessor;
use super::caller::Caller;
use super::observation::Observation;
use super::open_values::this_thread;
use super::policy::notifies_automatically;
use crate::error::Error;
use crate::hash::HashMap;
use crate::hooks::{CowList, Hook, HookId, Next, ObjectLock, Snapshot};
use crate::method::Frame;
use crate::object::AnyObject;
use crate::ownership::Weak;
use crate::selector::Sel;

/// The attachment of an object that has been observed. Its lock comes before a key's.
#[derive(Default)]
struct Observed(ObjectLock<State>);

#[derive(Default)]
struct State {
    /// Only keys that have a subscriber, each with the links around its setters. A key is interned as a selector.
    keys: HashMap<Sel, (Arc<ObservedKey>, Vec<HookId>)>,
    /// The changes that `willChangeValueForKey:` has begun, innermost last.
    begun: HashMap<(Sel, ThreadId), Vec<OpenChange>>,
}

/// One key of one object, and the link around its setters.
struct ObservedKey {
    address: usize,
    key: Sel,
    is_shared: bool,
    /// Why Rust may not subscribe, where Objective-C has had an unsafe setter wrapped.
    refusal: Option<Error>,
    subscribers: ObjectLock<CowList<Observation>>,
}

impl Hook for ObservedKey {
    fn run(&self, receiver: &AnyObject, frame: &mut dyn Frame, next: Next<'_>) -> Result<(), Error> {
        if receiver.is_dying() {
            return next.call(receiver, frame);
        }
        let mut change = self.change();
        change.begin(receiver);
        next.call(receiver, frame)?;
        change.finish(receiver);
        Ok(())
    }
}

impl ObservedKey {
    #[inline(always)]
    fn change(&self) -> OpenChange {
        OpenChange { subscribers: self.subscribers.lock(self.is_shared).snapshot(), key: self.key, begun: 0 }
    }
}

/// A change between its will and its did, with those who subscribed when it began. Dropping it unfinished, as a
/// panic does, leaves them ready for the next.
struct OpenChange {
    subscribers: Snapshot<Observation>,
    key: Sel,
    /// How many places have had the will and not the did.
    begun: usize,
}

impl OpenChange {
    /// Oldest subscriber first.
    #[inline(always)]
    fn begin(&mut self, object: &AnyObject) {
        for (_, subscriber) in self.subscribers.iter() {
            self.begun += 1;
            let Some(subscriber) = subscriber else { continue };
            subscriber.will_change(object);
        }
    }

    /// Newest subscriber first. Every path has moved on before any callback can change what it now leads to.
    #[inline(always)]
    fn finish(&mut self, object: &AnyObject) {
        let places = &*self.subscribers;
        for (_, subscriber) in places {
            let Some(subscriber) = subscriber else { continue };
            subscriber.follow(object, self.key);
        }
        for (_, subscriber) in places.iter().rev() {
            self.begun -= 1;
            let Some(subscriber) = subscriber else { continue };
            subscriber.did_change(object);
        }
    }

    #[cold]
    fn abandon(&self) {
        let unfinished = self.subscribers[..self.begun].iter().flat_map(|(_, subscriber)| subscriber);
        unfinished.for_each(|subscriber| subscriber.abandon_change());
    }
}

impl Drop for OpenChange {
    #[inline(always)]
    fn drop(&mut self) {
        if self.begun > 0 {
            self.abandon();
        }
    }
}

/// Lets the other objects on their paths go of the observations that start at a dying one.
impl Drop for Observed {
    fn drop(&mut self) {
        // Unlike a map, a `Vec` goes on dropping after one callback's captures panic.
        let State { keys, begun } = self.0.get_mut();
        let (keys, _begun): (Vec<_>, Vec<_>) = (keys.drain().collect(), begun.drain().collect());
        for (_, (key, _)) in &keys {
            let subscribers = key.subscribers.lock(key.is_shared).snapshot();
            subscribers.iter().flat_map(|(_, subscriber)| subscriber).for_each(|s| s.end_if_rooted_at(key.address));
        }
    }
}

/// An observation's place among one key's subscribers, which it leaves when this is dropped.
pub(super) struct Subscription {
    object: Weak<AnyObject>,
    key: Sel,
    ticket: u64,
}

impl Subscription {
    /// # Safety
    /// The object is counted. If it is thread-safe, the observation can be used and dropped on any thread.
    pub(super) unsafe fn new(
        caller: Caller,
        object: &AnyObject,
        key: Sel,
        observation: Arc<Observation>,
    ) -> Result<Self, Error> {
        // SAFETY: the caller's promise, and all else in it is locked and counted to suit the object.
        let (observed, is_shared) = (unsafe { object.attachment::<Observed>() }, object.crosses_threads());
        let join = |(observed_key, _): &(Arc<ObservedKey>, _)| match &observed_key.refusal {
            Some(refusal) if caller.is_rust() => Err(refusal.clone()),
            _ => Ok(observed_key.subscribers.lock(is_shared).add(Arc::clone(&observation))),
        };
        let existing = observed.0.lock(is_shared).keys.get(&key).map(join);
        let ticket = match existing {
            Some(ticket) => ticket,
            None => {
                // This sends messages, so it is done unlocked, and another subscriber may get there first.
                // SAFETY: as above.
                let new = unsafe { wrap_setters(caller, object, key) }?;
                let (ticket, spare) = match observed.0.lock(is_shared).keys.entry(key) {
                    Entry::Occupied(winner) => (join(winner.get()), new.1),
                    Entry::Vacant(free) => (join(free.insert(new)), Vec::new()),
                };
                spare.into_iter().for_each(|link| object.remove_link(link));
                ticket
            }
        }?;
        Ok(Self { object: Weak::from(object), key, ticket })
    }
}

/// # Safety
/// As for [`Subscription::new`], for every observation that will subscribe.
unsafe fn wrap_setters(caller: Caller, object: &AnyObject, key: Sel) -> Result<(Arc<ObservedKey>, Vec<HookId>), Error> {
    let mut setters: Vec<Accessor> = Vec::new();
    if notifies_automatically(caller, object, key.name())? {
        setters = Accessor::setters(caller, object, key.name()).collect::<Result<_, _>>()?;
        setters.sort_by_key(|setter| setter.selector.identity());
        setters.dedup_by_key(|setter| setter.selector);
    }
    let refusal = setters.iter().find_map(|setter| setter.require_safe(object.isa()).err());
    let is_shared = object.crosses_threads();
    let subscribers = ObjectLock::new(CowList::new(is_shared));
    #[expect(clippy::arc_with_non_send_sync, reason = "it crosses threads when its object does")]
    let observed_key = Arc::new(ObservedKey { address: object.address(), key, is_shared, refusal, subscribers });
    let mut links = Vec::new();
    for setter in setters {
        // SAFETY: the caller's promise.
        let link = unsafe { object.add_link(setter.selector, observed_key.clone()) };
        links.push(link.inspect_err(|_| links.iter().for_each(|link| object.remove_link(*link)))?);
    }
    Ok((observed_key, links))
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let Some(object) = self.object.upgrade() else { return };
        let Some(observed) = object.observed() else { return };
        let mut state = observed.0.lock(object.crosses_threads());
        let Entry::Occupied(entry) = state.keys.entry(self.key) else { return };
        let mut subscribers = entry.get().0.subscribers.lock(object.crosses_threads());
        let (observation, was_last) = (subscribers.remove(self.ticket), subscribers.is_empty());
        drop(subscribers);
        let links = if was_last { entry.remove().1 } else { Vec::new() };
        drop(state);
        links.into_iter().for_each(|link| object.remove_link(link));
        drop(observation);
    }
}

impl AnyObject {
    /// Tells the key's observers about whatever `change` does: for a change that no setter makes, or a key whose
    /// class has turned automatic notifications off. If `change` panics, they hear nothing more of it.
    ///
    /// ```
    /// # use objc_core::prelude::*;
    /// # use std::cell::RefCell;
    /// #[objc_class]
    /// #[derive(Default)]
    /// struct Queue {
    ///     #[objc_property(readonly)]
    ///     jobs: RefCell<Vec<u32>>,
    /// }
    ///
    /// let (queue, (sender, heard)) = (Queue::new(), std::sync::mpsc::channel());
    /// let _guard = queue.observe(Queue::JOBS, move |change| sender.send(change.new.clone()).unwrap())?;
    /// queue.change_value_for_key(Queue::JOBS, || queue.jobs.borrow_mut().push(7));
    /// assert_eq!(heard.try_recv(), Ok(vec![7]));
    /// # Ok::<(), objc_core::Error>(())
    /// ```
    pub fn change_value_for_key<R>(&self, key: impl AsRef<str>, change: impl FnOnce() -> R) -> R {
        let mut open = self.begin_change(key.as_ref());
        let result = change();
        open.iter_mut().for_each(|open| open.finish(self));
        result
    }

    /// The first half of [`change_value_for_key`](Self::change_value_for_key). Until the same thread calls
    /// [`did_change_value_for_key`](Self::did_change_value_for_key), all its changes to the key count as this one.
    pub fn will_change_value_for_key(&self, key: impl AsRef<str>) {
        let Some((open, observed)) = self.begin_change(key.as_ref()).zip(self.observed()) else { return };
        let is_shared = self.crosses_threads();
        observed.0.lock(is_shared).begun.entry((open.key, this_thread())).or_default().push(open);
    }

    /// The second half of [`change_value_for_key`](Self::change_value_for_key). Without the first it does nothing.
    pub fn did_change_value_for_key(&self, key: impl AsRef<str>) {
        let Some(observed) = self.observed() else { return };
        let is_shared = self.crosses_threads();
        let slot = (Sel::register(key.as_ref()), this_thread());
        let open = match observed.0.lock(is_shared).begun.entry(slot) {
            Entry::Occupied(only) if only.get().len() == 1 => only.remove().pop(),
            Entry::Occupied(nested) => nested.into_mut().pop(),
            Entry::Vacant(_) => None,
        };
        open.into_iter().for_each(|mut open| open.finish(self));
    }

    pub(super) fn has_observers_of(&self, key: &str) -> bool {
        let key = Sel::register(key);
        self.observed().is_some_and(|observed| observed.0.lock(self.crosses_threads()).keys.contains_key(&key))
    }

    fn begin_change(&self, key: &str) -> Option<OpenChange> {
        let (observed, key) = (self.observed()?, Sel::register(key));
        let mut open = observed.0.lock(self.crosses_threads()).keys.get(&key)?.0.change();
        open.begin(self);
        Some(open)
    }

    /// A dying object notifies nobody.
    fn observed(&self) -> Option<&Observed> {
        // SAFETY: only `Subscription::new` puts an observation in.
        unsafe { self.existing_attachment() }.filter(|_| !self.is_dying())
    }
}
