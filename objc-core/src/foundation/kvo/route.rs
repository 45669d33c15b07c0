//! The keys that one observation subscribes to, and keeping them true as links are replaced.
//!
//! The route is a graph of steps. When a link changes, only the steps that read it are taken again, and when a list is
//! changed in place, only for the members that came and went. So appending to a long list costs what appending to a
//! short one does.

use std::collections::hash_map::Entry;
use std::mem;
use std::sync::Arc;

use super::graph::Graph;
use super::members_change::MembersChange;
use super::observation::Observation;
use super::observed::Subscription;
use super::step::{Step, Stop, has_setter};
use crate::error::{Error, ErrorKind};
use crate::foundation::Caller;
use crate::hash::{HashMap, HashSet};
use crate::hooks::ObjectLock;
use crate::marshal::Value;
use crate::object::{AnyObject, Id};
use crate::ownership::Weak;
use crate::sync::{AtomicBool, Ordering};

/// How long a chain of keys an observation may follow at once, beyond its path's own. A key that depends on itself in
/// an object which a getter makes afresh would have no end.
const MAX_CHAIN: usize = 50_000;

/// How many members may leave a list at once before it is cheaper to read it again than to look for each.
const MAX_SOUGHT_MEMBERS: usize = 16;

pub(super) struct Route {
    path: Arc<str>,
    max_depth: usize,
    pub(super) caller: Caller,
    /// Whether the caller may use the root on several threads.
    may_share_root: bool,
    /// Spares the lock for an observation that has never had a link.
    has_links: AtomicBool,
    state: ObjectLock<State>,
}

struct State {
    /// It has only objects that can be watched. A step's successors are those beyond any that cannot.
    graph: Graph<Step>,
    stops: HashMap<Stop, (Subscription, HashSet<Step>)>,
    /// The steps whose successors are not known, the next one last. Any thread that changes a link takes them all.
    pending: Vec<Pending>,
    /// Those that were past the limit, to be tried again after the next change.
    refused: Vec<Pending>,
    /// Counts the changes to `pending`. A step is taken unlocked, and is taken again if there has been one meanwhile.
    version: u64,
}

#[derive(Clone)]
struct Pending {
    step: Step,
    object: Weak<AnyObject>,
    /// How many steps before it were taken in the same pass.
    depth: usize,
    /// Set if all that may have changed is whether one object is in the step's list.
    member: Option<Member>,
}

#[derive(Clone)]
struct Member {
    object: Weak<AnyObject>,
    address: usize,
    likely_index: usize,
}

impl Pending {
    fn new(step: Step, object: Weak<AnyObject>, depth: usize) -> Self {
        Self { step, object, depth, member: None }
    }
}

impl State {
    /// Returns the subscriptions that are no longer needed, for the caller to drop outside the lock.
    #[must_use]
    fn collect(&mut self) -> Vec<Subscription> {
        let unsubscribe = |step: Step| {
            let Entry::Occupied(mut stop) = self.stops.entry(step.stop()) else { return None };
            stop.get_mut().1.remove(&step);
            stop.get().1.is_empty().then(|| stop.remove().0)
        };
        let left = self.graph.collect().into_iter().filter_map(unsubscribe).collect();
        if self.stops.len() * 4 < self.stops.capacity() {
            self.stops.shrink_to_fit();
        }
        left
    }

    /// The steps that have read the key: its own, and those of any computed link that depends on it.
    fn readers_of(&self, stop: &Stop) -> Vec<Pending> {
        let own = self.stops.get(stop).into_iter().flat_map(|(_, steps)| steps);
        let (mut remaining, mut readers) = (own.filter(|step| step.is_link()).collect::<Vec<_>>(), HashSet::default());
        while let Some(step) = remaining.pop() {
            if readers.insert(step) && step.ends_in_link {
                remaining.extend(self.graph.predecessors(step));
            }
        }
        readers
            .into_iter()
            .filter_map(|step| Some(Pending::new(step.clone(), self.stops.get(&step.stop())?.0.object.clone(), 0)))
            .collect()
    }
}

impl Route {
    pub(super) fn new(caller: Caller, root: &AnyObject, path: &str, follows_every_change: bool) -> Self {
        let (max_depth, path) = (path.split('.').count() + MAX_CHAIN, Arc::<str>::from(path));
        let first = Step::new(root, path.clone(), false);
        let (graph, pending) = (Graph::new(first.clone()), vec![Pending::new(first, Weak::from(root), 0)]);
        let state =
            ObjectLock::new(root, State { graph, stops: HashMap::default(), pending, refused: Vec::new(), version: 0 });
        Self {
            path,
            max_depth,
            caller,
            may_share_root: caller.may_share(root),
            has_links: AtomicBool::new(follows_every_change),
            state,
        }
    }

    #[inline(always)]
    pub(super) fn path(&self) -> &str {
        &self.path
    }

    #[inline(always)]
    pub(super) fn has_links(&self) -> bool {
        // Relaxed: it is set before the link is subscribed to, and that key's lock orders the two.
        self.has_links.load(Ordering::Relaxed)
    }

    /// Rust keeps a path to one threading. Objective-C answers for its own threads, but not for those on which Rust
    /// changes a thread-safe object.
    fn can_watch(&self, object: &AnyObject) -> bool {
        let suits = object.is_thread_safe() == self.may_share_root || (self.may_share_root && !self.caller.is_rust());
        suits && object.retain_count().is_some()
    }

    pub(super) fn has_several_steps_at(&self, stop: &Stop) -> bool {
        self.state.lock().stops.get(stop).is_some_and(|(_, steps)| steps.len() > 1)
    }

    pub(super) fn clear(&self) {
        let subscriptions: Vec<_> = self.state.lock().stops.drain().collect();
        drop(subscriptions);
    }

    /// Adds the nearest steps after `step` that can be watched. It goes on after a failure, and returns the first.
    fn successors(&self, step: &Step, object: &AnyObject, out: &mut Vec<(Step, Id<AnyObject>)>) -> Result<(), Error> {
        // Each object is kept, so that its address stays its own.
        let (mut next, mut passed) = (Vec::new(), HashMap::default());
        let mut outcome = step.successors(self.caller, object, &mut next);
        let mut depths = vec![0; next.len()];
        while let Some(((step, object), depth)) = next.pop().zip(depths.pop()) {
            if self.can_watch(&object) {
                out.push((step, object));
            } else if depth >= self.max_depth {
                return Err(too_many());
            } else if let Entry::Vacant(free) = passed.entry(step.clone()) {
                let object = free.insert(object);
                let is_settable = has_setter(self.caller, object, step.key());
                outcome = outcome.and(if is_settable { Err(out_of_reach(object, step.key())) } else { Ok(()) });
                outcome = outcome.and(step.successors(self.caller, object, &mut next));
                depths.resize(next.len(), depth + 1);
            }
        }
        outcome
    }

    /// The objects that came and went, unless it is better to read the whole list again.
    fn members_to_seek(&self, list: &Stop, change: &MembersChange<Value>) -> Option<Vec<Member>> {
        let ([old, new], first) = (change.old_and_new(), change.indexes().start);
        let member = |(index, value): (usize, &Value)| {
            let object =
                value.as_object().filter(|object| self.can_watch(object) && object.address() != list.address)?;
            Some(Member { object: object.into(), address: object.address(), likely_index: first + index })
        };
        let members = old.iter().enumerate().chain(new.iter().enumerate()).filter(|(_, value)| !value.is_nil());
        (old.len() <= MAX_SOUGHT_MEMBERS).then(|| members.map(member).collect())?
    }
}

impl Observation {
    /// Follows the route from the steps that have read a key, which has just changed: in place, if there is an `edit`.
    pub(super) fn resubscribe(self: &Arc<Self>, stop: &Stop, edit: Option<&MembersChange<Value>>) -> Result<(), Error> {
        let members = edit.and_then(|edit| self.route.members_to_seek(stop, edit));
        let mut state = self.route.state.lock();
        let readers = state.readers_of(stop);
        // A subscription that is not listed is still being made, and may be a link.
        if readers.is_empty() && state.stops.contains_key(stop) {
            return Ok(());
        }
        let refused = mem::take(&mut state.refused);
        state.pending.extend(refused.into_iter().map(|refused| Pending { depth: 0, ..refused }));
        for reader in readers {
            match &members {
                Some(members) if reader.step.stop() == *stop => {
                    let one = |member: &Member| Pending { member: Some(member.clone()), ..reader.clone() };
                    state.pending.extend(members.iter().map(one));
                }
                _ => state.pending.push(reader),
            }
        }
        state.version += 1;
        drop(state);
        self.subscribe()
    }

    /// Takes the pending steps. It subscribes to whatever can be watched, and fails with the first thing that cannot.
    pub(super) fn subscribe(self: &Arc<Self>) -> Result<(), Error> {
        // An object that a getter has just made would otherwise be gone before its turn.
        let (route, mut kept, mut outcome) = (&self.route, Vec::new(), Ok(()));
        let mut is_endless = false;
        loop {
            let mut state = route.state.lock();
            let left = if state.pending.is_empty() { state.collect() } else { Vec::new() };
            let (next, version) = (state.pending.last().cloned(), state.version);
            let is_needed = next.as_ref().is_some_and(|next| state.graph.contains(&next.step));
            drop((state, left));
            let Some(next) = next.filter(|_| !self.has_ended()) else { return outcome };
            is_endless |= is_needed && next.depth >= route.max_depth;
            let (step, is_refused) = (&next.step, is_endless && next.depth > 0);

            let (first_new, mut edge) = (kept.len(), None);
            let taken = match next.object.upgrade().filter(|_| is_needed) {
                Some(_) if is_refused => Err(too_many()),
                Some(object) => {
                    match next.member.as_ref().and_then(|member| Some((member, object.stored_list(step.key())?))) {
                        Some((member, list)) => {
                            edge = Some((member, list.has_object(member.address, member.likely_index)));
                            Ok(())
                        }
                        // Subscribing comes before reading, so that another thread's change falls after one or before
                        // the other.
                        None => self.watch(&object, step).and(route.successors(step, &object, &mut kept)),
                    }
                }
                None => Ok(()),
            };

            let mut state = route.state.lock();
            if state.version != version {
                continue;
            }
            state.version += 1;
            state.pending.pop();
            outcome = outcome.and(taken);
            let State { graph, pending, refused, .. } = &mut *state;
            if is_needed && is_refused {
                refused.push(next);
            } else if !graph.contains(step) {
                continue;
            } else if let Some((member, is_present)) = edge {
                let Some(successor) = step.next().map(|next| next.at(member.address)) else { continue };
                if is_present && !graph.contains(&successor) {
                    pending.push(Pending::new(successor.clone(), member.object.clone(), next.depth + 1));
                }
                graph.set_edge(step, successor, is_present);
            } else {
                let new = kept[first_new..].iter().filter(|(step, _)| !graph.contains(step));
                pending.extend(
                    new.map(|(step, object)| Pending::new(step.clone(), Id::downgrade(object), next.depth + 1)),
                );
                graph.set_successors(step, kept[first_new..].iter().map(|(step, _)| step.clone()).collect());
            }
        }
    }

    fn watch(self: &Arc<Self>, object: &AnyObject, step: &Step) -> Result<(), Error> {
        let (route, stop) = (&self.route, step.stop());
        if step.is_link() {
            // Relaxed: see `has_links`.
            route.has_links.store(true, Ordering::Relaxed);
        }
        let mut subscription = None;
        loop {
            let mut state = route.state.lock();
            if self.has_ended() || !state.graph.contains(step) {
                return Ok(());
            }
            if let Some((_, steps)) = state.stops.get_mut(&stop) {
                steps.insert(step.clone());
                return Ok(());
            }
            if let Some(subscription) = subscription.take() {
                state.stops.insert(stop, (subscription, HashSet::from_iter([step.clone()])));
                return Ok(());
            }
            drop(state);
            // SAFETY: the object is the root or can be watched, so it is counted and has the root's threading, for
            // which `Observation::start` was given a fit callback. So every object that the observation holds on to has
            // that threading too, unless Objective-C answers for it.
            subscription = Some(unsafe { Subscription::new(object, &stop, self) }?);
        }
    }
}

fn too_many() -> Error {
    let message = format!("its value depends on a chain of more than {MAX_CHAIN} keys, so there may be no end to them");
    Error::new(ErrorKind::Cycle, message)
}

fn out_of_reach(object: &AnyObject, key: &str) -> Error {
    let (kind, reason) = match object.retain_count() {
        None => (ErrorKind::Unsupported, "has no observers"),
        Some(_) if object.is_thread_safe() => (ErrorKind::ThreadConfined, "is thread-safe, unlike the one observed"),
        Some(_) => (ErrorKind::ThreadConfined, "is confined to its thread, unlike the one observed"),
    };
    Error::new(kind, format!("it depends on `{key}` of {}, which {reason}", object.isa().describe_instance()))
}
