//! One registration: a path from a root object, and whom to tell about it.
//!
//! The keys that it subscribes to own it, and it holds their objects weakly. It ends with its guard or its root.

use std::sync::{self, Arc};

use super::change::{Change, ObservingOptions, Phase};
use super::open_values::OpenValues;
use super::reader::Reader;
use super::route::Route;
use super::step::Stop;
use crate::error::{Error, ErrorKind};
use crate::foundation::kvc::Caller;
use crate::foundation::kvc::coding::cannot;
use crate::hooks::Guard;
use crate::marshal::{Return, Value};
use crate::object::AnyObject;
use crate::ownership::Weak;
use crate::sync::{AtomicBool, Ordering};

pub(super) struct Observation<R: ?Sized = dyn Reporter> {
    root: Weak<AnyObject>,
    root_address: usize,
    has_ended: AtomicBool,
    pub(super) route: Route,
    reporter: R,
}

/// The part of an observation that knows the value's type. Each `will` is followed by one `did` on the same thread;
/// without a root they only keep count.
pub(super) trait Reporter {
    fn will(&self, root: Option<&AnyObject>, path: &str);
    fn did(&self, root: Option<&AnyObject>, path: &str);
    fn initial(&self, root: &AnyObject, path: &str);
    /// Reads the old value for a change that may never be finished.
    fn will_manually(&self, root: &AnyObject, path: &str, stop: &Stop);
    /// Stands for `will` as such a change is finished.
    fn resume(&self, stop: &Stop);
}

/// Ends an observation, without keeping it alive.
pub(super) struct Handle(sync::Weak<Observation>);

impl Handle {
    pub(super) fn end(&self) {
        if let Some(observation) = self.0.upgrade() {
            observation.end();
        }
    }

    pub(super) fn into_guard(self) -> Guard {
        Guard::new(move || self.end())
    }
}

impl Observation {
    /// Subscribes to the path, has `guard` made, and then sends the initial notification if that is wanted.
    ///
    /// # Safety
    /// `root` is confined, or the callback is `Send + Sync`, or it is Objective-C that asks.
    pub(super) unsafe fn start<T: Return, G>(
        caller: Caller,
        root: &AnyObject,
        path: &str,
        options: ObservingOptions,
        callback: impl Fn(&AnyObject, &Change<T>) + 'static,
        guard: impl FnOnce(Handle) -> G,
    ) -> Result<G, Error> {
        let attempt = cannot("observe", root, path);
        let reader = require_observable(root).and_then(|()| Reader::new(caller, root, path)).map_err(&attempt)?;
        let (is_shared, wants_prior) = (root.crosses_threads(), options.contains(ObservingOptions::PRIOR));
        let observation: Arc<Self> = Arc::new(Observation {
            root: Weak::from(root),
            root_address: root.address(),
            has_ended: AtomicBool::new(false),
            route: Route::new(caller, root, path),
            reporter: Typed { reader, open: OpenValues::new(is_shared), wants_prior, callback },
        });
        let handle = || Handle(Arc::downgrade(&observation));
        let unfinished = handle().into_guard();
        observation.subscribe().map_err(&attempt)?;
        unfinished.keep();

        let guard = guard(handle());
        if options.contains(ObservingOptions::INITIAL) {
            observation.reporter.initial(root, observation.route.path());
        }
        Ok(guard)
    }

    #[inline(always)]
    pub(super) fn will_change(&self, changed: &AnyObject) {
        self.with_root(changed, |root| self.reporter.will(root, self.route.path()));
    }

    pub(super) fn will_change_manually(&self, changed: &AnyObject, stop: &Stop) {
        self.with_root(changed, |root| {
            root.map_or((), |root| self.reporter.will_manually(root, self.route.path(), stop))
        });
    }

    pub(super) fn resume_change(&self, stop: &Stop) {
        self.reporter.resume(stop);
    }

    /// Moves the subscriptions along, if the key that changed is a link. Fails if the path now leads to something whose
    /// changes would not be heard.
    #[inline(always)]
    pub(super) fn follow(self: &Arc<Self>, changed: &AnyObject, stop: &Stop) -> Result<(), Error> {
        if self.route.has_links() { self.follow_link(changed, stop) } else { Ok(()) }
    }

    #[inline(never)]
    fn follow_link(self: &Arc<Self>, changed: &AnyObject, stop: &Stop) -> Result<(), Error> {
        self.with_root(changed, |root| {
            root.map_or(Ok(()), |root| {
                self.resubscribe(stop).map_err(cannot("go on observing", root, self.route.path()))
            })
        })
    }

    #[inline(always)]
    pub(super) fn did_change(&self, changed: &AnyObject) {
        self.with_root(changed, |root| self.reporter.did(root, self.route.path()));
    }

    /// Closes a change without a notification.
    pub(super) fn abandon_change(&self) {
        self.reporter.did(None, self.route.path());
    }

    /// Lends the root, unless the observation has ended or the root is dying.
    #[inline(always)]
    fn with_root<R>(&self, changed: &AnyObject, use_root: impl FnOnce(Option<&AnyObject>) -> R) -> R {
        let upgraded;
        use_root(if self.has_ended() {
            None
        } else if changed.address() == self.root_address {
            Some(changed)
        } else {
            upgraded = self.root.upgrade();
            upgraded.as_deref()
        })
    }

    #[inline(always)]
    pub(super) fn has_ended(&self) -> bool {
        // Relaxed: it publishes nothing, and the route's lock orders it against new subscriptions.
        self.has_ended.load(Ordering::Relaxed)
    }

    fn end(&self) {
        // Relaxed: see `has_ended`.
        self.has_ended.store(true, Ordering::Relaxed);
        self.route.clear();
    }

    /// Told by each dying object that it subscribes to.
    pub(super) fn end_if_rooted_at(&self, address: usize) {
        if address == self.root_address {
            self.end();
        }
    }
}

fn require_observable(object: &AnyObject) -> Result<(), Error> {
    let obstacle = match object.retain_count() {
        None => "classes, tagged pointers and static objects have no observers",
        Some(0) => "the object is being deallocated",
        Some(_) => return Ok(()),
    };
    Err(Error::new(ErrorKind::Unsupported, obstacle))
}

struct Typed<T, F> {
    reader: Reader<T>,
    open: OpenValues<T>,
    wants_prior: bool,
    callback: F,
}

impl<T: Return, F: Fn(&AnyObject, &Change<T>)> Typed<T, F> {
    /// A value that does not fit has already been reported, by the change that brought it. Failing again here would
    /// keep the setter from ever replacing it.
    #[inline(always)]
    fn read_or_nil(&self, root: &AnyObject, path: &str) -> Option<T> {
        self.reader.read(root, path).ok().or_else(|| Value::Nil.convert())
    }

    /// Reads twice, since `T` need not be `Clone`.
    #[inline(never)]
    fn report_current(&self, root: &AnyObject, path: &str, phase: Phase) {
        if let Some((old, new)) = self.read_or_nil(root, path).zip(self.read_or_nil(root, path)) {
            (self.callback)(root, &Change { old, new, phase });
        }
    }
}

impl<T: Return, F: Fn(&AnyObject, &Change<T>)> Reporter for Typed<T, F> {
    fn will(&self, root: Option<&AnyObject>, path: &str) {
        let (true, Some(root)) = (self.open.open(), root) else { return };
        self.open.remember(self.read_or_nil(root, path));
        if self.wants_prior {
            self.report_current(root, path, Phase::Prior);
        }
    }

    fn did(&self, root: Option<&AnyObject>, path: &str) {
        let (Some(old), Some(root)) = (self.open.close(), root) else { return };
        let new = self.reader.read(root, path).unwrap_or_else(|error| self.reader.caller.raise(error));
        (self.callback)(root, &Change { old, new, phase: Phase::Changed });
    }

    fn will_manually(&self, root: &AnyObject, path: &str, stop: &Stop) {
        if let Some(old) = self.read_or_nil(root, path) {
            self.open.remember_manual(stop.clone(), old);
        }
        if self.wants_prior && !self.open.is_open() {
            self.report_current(root, path, Phase::Prior);
        }
    }

    fn resume(&self, stop: &Stop) {
        self.open.open_manual(stop);
    }

    fn initial(&self, root: &AnyObject, path: &str) {
        self.report_current(root, path, Phase::Initial);
    }
}
