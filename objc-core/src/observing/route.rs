//! The keys that one observation subscribes to, and keeping them true as links are replaced.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use super::accessor::Accessor;
use super::caller::Caller;
use super::coding::{as_link, value_of};
use super::key::require_valid_path;
use super::observation::Observation;
use super::observed::Subscription;
use super::policy::paths_affecting;
use crate::error::{Error, ErrorKind};
use crate::hash::HashMap;
use crate::hooks::ObjectLock;
use crate::object::{AnyObject, Id, ObjectType};
use crate::selector::Sel;
use crate::sync::{AtomicBool, Ordering};

/// How many keys an observation may reach beyond its path's own. A key that depends on itself in an object which a
/// getter makes afresh would have no end.
const MAX_DEPENDENCIES: usize = 50_000;

/// An object's address, which its subscription's weak reference keeps from being reused, and one of its keys.
type Stop = (usize, Sel);

pub(super) struct Route {
    path: Box<str>,
    caller: Caller,
    /// Whether the caller may use the root on several threads.
    may_share_root: bool,
    is_shared: bool,
    /// Spares the lock for an observation that has never had a link.
    has_links: AtomicBool,
    state: ObjectLock<State>,
}

#[derive(Default)]
struct State {
    /// Each with whether it is a link: a key that decides which objects come next.
    subscriptions: HashMap<Stop, (Subscription, bool)>,
    link_changes: u64,
}

impl Route {
    pub(super) fn new(caller: Caller, root: &AnyObject, path: &str) -> Self {
        Self {
            path: path.into(),
            caller,
            may_share_root: caller.may_share(root),
            is_shared: root.crosses_threads(),
            has_links: AtomicBool::new(false),
            state: ObjectLock::default(),
        }
    }

    #[inline(always)]
    pub(super) fn path(&self) -> &str {
        &self.path
    }

    #[inline(always)]
    pub(super) fn has_link(&self, object: &AnyObject, key: Sel) -> bool {
        // Relaxed: it is set before the link is subscribed to, and that key's lock orders the two.
        self.has_links.load(Ordering::Relaxed) && self.is_link((object.address(), key))
    }

    /// A subscription that is not listed is still being made, and may be a link.
    #[inline(never)]
    fn is_link(&self, stop: Stop) -> bool {
        self.state.lock(self.is_shared).subscriptions.get(&stop).is_none_or(|(_, is_link)| *is_link)
    }

    /// Rust keeps a path to one threading. Objective-C answers for its own threads, but not for those on which Rust
    /// changes a thread-safe object.
    fn suits(&self, object: &AnyObject) -> bool {
        object.is_thread_safe() == self.may_share_root || (self.may_share_root && !self.caller.is_rust())
    }

    pub(super) fn clear(&self) {
        let subscriptions: Vec<_> = self.state.lock(self.is_shared).subscriptions.drain().collect();
        drop(subscriptions);
    }
}

impl Observation {
    /// Subscribes to whatever can be watched, and fails with the first thing that cannot.
    pub(super) fn subscribe(self: &Arc<Self>, root: &AnyObject) -> Result<(), Error> {
        let route = &self.route;
        let most_stops = route.path.split('.').count() + MAX_DEPENDENCIES;
        loop {
            let link_changes = route.state.lock(route.is_shared).link_changes;
            let mut walk =
                Walk { observation: self, visited: HashMap::default(), paths: Vec::new(), most_stops, error: None };
            walk.run(root);

            // If a link changed meanwhile, what this walk saw may be older than what another has just seen.
            let mut state = route.state.lock(route.is_shared);
            if state.link_changes == link_changes {
                let left: Vec<_> = state.subscriptions.extract_if(|stop, _| !walk.visited.contains_key(stop)).collect();
                drop(state);
                drop(left);
                return walk.error.map_or(Ok(()), Err);
            }
        }
    }

    /// A setter has nobody to give an error to, so an object that cannot be watched is only read.
    pub(super) fn resubscribe(self: &Arc<Self>, root: &AnyObject) {
        self.route.state.lock(self.route.is_shared).link_changes += 1;
        _ = self.subscribe(root);
    }
}

/// One pass over the path and all that it depends on. It keeps a list of its own, since either may be of any depth.
struct Walk<'a> {
    observation: &'a Arc<Observation>,
    /// Each stop's object, kept so that its address stays its own, and whether it was reached as a link.
    visited: HashMap<Stop, (Id<AnyObject>, bool)>,
    /// The paths still to follow, each with whether its value is a link.
    paths: Vec<(Id<AnyObject>, Cow<'a, str>, bool)>,
    most_stops: usize,
    error: Option<Error>,
}

impl Walk<'_> {
    fn run(&mut self, root: &AnyObject) {
        self.paths.push((root.retain(), self.observation.route.path().into(), false));
        while let Some((object, path, is_link)) = self.paths.pop() {
            let followed = self.follow(object, &path, is_link);
            self.note(followed);
        }
    }

    fn note(&mut self, result: Result<(), Error>) {
        self.error = self.error.take().or(result.err());
    }

    fn follow(&mut self, mut object: Id<AnyObject>, path: &str, is_link: bool) -> Result<(), Error> {
        let caller = self.observation.route.caller;
        require_valid_path(path)?;
        let mut keys = path.split('.');
        let mut key = keys.next().unwrap_or_default();
        for next_key in keys {
            // Subscribing comes before reading, so that another thread's change falls after one or before the other.
            self.visit(&object, key, true)?;
            let Some(next) = as_link(value_of(caller, &object, key)?, next_key)? else { return Ok(()) };
            (object, key) = (next, next_key);
        }
        self.visit(&object, key, is_link)?;
        let has_accessor = Accessor::getter(caller, &object, key)?.is_some() || has_setter(caller, &object, key);
        if has_accessor { Ok(()) } else { value_of(caller, &object, key).map(drop) }
    }

    /// Visiting each stop once is what merges diamonds and cuts cycles.
    fn visit(&mut self, object: &Id<AnyObject>, key: &str, is_link: bool) -> Result<(), Error> {
        let stop = (object.address(), Sel::register(key));
        if self.visited.get(&stop).is_some_and(|(_, was_link)| *was_link || !is_link) {
            return Ok(());
        }
        if self.visited.len() >= self.most_stops {
            let message =
                format!("its value depends on more than {MAX_DEPENDENCIES} keys, so there may be no end to them");
            return Err(Error::new(ErrorKind::Cycle, message));
        }
        self.visited.insert(stop, (object.clone(), is_link));
        let watched = self.watch(object, stop, is_link);
        self.note(watched);
        let paths = paths_affecting(self.observation.route.caller, object, key)?;
        self.paths.extend(paths.into_iter().map(|path| (object.clone(), path.into(), is_link)));
        Ok(())
    }

    fn watch(&self, object: &AnyObject, stop: Stop, is_link: bool) -> Result<(), Error> {
        let (route, key) = (&self.observation.route, stop.1);
        if object.retain_count().is_none() || !route.suits(object) {
            return if has_setter(route.caller, object, key.name()) { Err(out_of_reach(object, key)) } else { Ok(()) };
        }
        if is_link {
            // Relaxed: see `has_link`.
            route.has_links.store(true, Ordering::Relaxed);
        }
        if let Some((_, was_link)) = route.state.lock(route.is_shared).subscriptions.get_mut(&stop) {
            *was_link |= is_link;
            return Ok(());
        }
        // SAFETY: the object is counted and has the root's threading, for which `Observation::start` was promised a
        // fit callback. So every object that the observation holds on to has that threading too, unless Objective-C
        // answers for it.
        let subscription = unsafe { Subscription::new(route.caller, object, key, Arc::clone(self.observation)) }?;
        let mut state = route.state.lock(route.is_shared);
        if !self.observation.has_ended()
            && let Entry::Vacant(free) = state.subscriptions.entry(stop)
        {
            free.insert((subscription, is_link));
        }
        Ok(())
    }
}

fn has_setter(caller: Caller, object: &AnyObject, key: &str) -> bool {
    Accessor::setters(caller, object, key).next().is_some()
}

fn out_of_reach(object: &AnyObject, key: Sel) -> Error {
    let (kind, reason) = match object.retain_count() {
        None => (ErrorKind::Unsupported, "has no observers"),
        Some(_) if object.is_thread_safe() => (ErrorKind::ThreadConfined, "is thread-safe, unlike the one observed"),
        Some(_) => (ErrorKind::ThreadConfined, "is confined to its thread, unlike the one observed"),
    };
    Error::new(kind, format!("it depends on `{key}` of {}, which {reason}", object.isa().describe_instance()))
}
