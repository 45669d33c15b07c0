//! One registration: a path from a root object, and whom to tell about it.
//!
//! The keys that it subscribes to own it, and it holds their objects weakly. It ends with its guard or its root.

use std::sync::{self, Arc};

use super::change::ObservingOptions;
use super::members_change::Edit;
use super::route::Route;
use super::step::Stop;
use crate::error::{Error, ErrorKind};
use crate::foundation::kvc::Caller;
use crate::foundation::kvc::coding::cannot;
use crate::hooks::{Guard, Next};
use crate::method::Frame;
use crate::object::AnyObject;
use crate::ownership::Weak;
use crate::selector::Sel;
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
    fn will(&self, root: Option<&AnyObject>, path: &str, edit: Option<&Edit<'_>>);
    /// Stands for `will` where it is a setter that makes the change.
    fn will_set(&self, root: Option<&AnyObject>, path: &str, _receiver: &AnyObject, _setter: Sel, _: &dyn Frame) {
        self.will(root, path, None);
    }
    /// Comes between the two, before any observer is told, if the path has links or `needs_every_change`.
    fn changed(&self, root: Option<&AnyObject>, path: &str, edit: Option<&Edit<'_>>);
    fn did(&self, root: Option<&AnyObject>, path: &str);
    fn initial(&self, root: &AnyObject, path: &str);
    /// Reads the old value for a change that may never be finished.
    fn will_manually(&self, root: &AnyObject, path: &str, stop: &Stop);
    /// Stands for `will` as such a change is finished.
    fn resume(&self, stop: &Stop);

    /// Does `will`, the set and `did` in one, for a setter of the root that has no other observer. `None`, with nothing
    /// done, unless that is all there is to it.
    fn report_set(
        &self,
        _: &AnyObject,
        _: &mut dyn Frame,
        _: &Next<'_>,
        _has_ended: &AtomicBool,
    ) -> Option<Result<(), Error>> {
        None
    }

    /// Told when more than the list that is being edited may change with it: its members depend on it too.
    fn forget_total(&self) {}

    fn needs_every_change(&self) -> bool {
        false
    }
}

/// Ends an observation, without keeping it alive.
#[derive(Clone)]
pub(super) struct Handle(sync::Weak<Observation>);

impl Handle {
    pub(super) fn end(&self) {
        if let Some(observation) = self.0.upgrade() {
            observation.end();
        }
    }

    pub(super) fn has_ended(&self) -> bool {
        self.0.upgrade().is_none_or(|observation| observation.has_ended())
    }

    pub(super) fn into_guard(self) -> Guard {
        Guard::new(move || self.end())
    }
}

impl Observation {
    /// Subscribes to the path, has `guard` made, and then sends the initial notification if that is wanted.
    ///
    /// # Safety
    /// `root` is confined, or the reporter's callback is `Send + Sync`, or it is Objective-C that asks.
    pub(super) unsafe fn start<R: Reporter + 'static, G>(
        caller: Caller,
        root: &AnyObject,
        path: &str,
        options: ObservingOptions,
        reporter: impl FnOnce() -> Result<R, Error>,
        guard: impl FnOnce(Handle) -> G,
    ) -> Result<G, Error> {
        let attempt = cannot("observe", root, path);
        let reporter = require_observable(root).and_then(|()| reporter()).map_err(&attempt)?;
        let observation: Arc<Self> = Arc::new(Observation {
            root: Weak::from(root),
            root_address: root.address(),
            has_ended: AtomicBool::new(false),
            route: Route::new(caller, root, path, reporter.needs_every_change()),
            reporter,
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
    pub(super) fn will_change(&self, changed: &AnyObject, edit: Option<&Edit<'_>>) {
        self.with_root(changed, |root| self.reporter.will(root, self.route.path(), edit));
    }

    #[inline(always)]
    pub(super) fn will_set(&self, changed: &AnyObject, setter: Sel, frame: &dyn Frame) {
        self.with_root(changed, |root| self.reporter.will_set(root, self.route.path(), changed, setter, frame));
    }

    /// As [`Reporter::report_set`].
    #[inline(always)]
    pub(super) fn report_set(
        &self,
        changed: &AnyObject,
        frame: &mut dyn Frame,
        next: &Next<'_>,
    ) -> Option<Result<(), Error>> {
        let is_simple = changed.address() == self.root_address && !self.route.has_links() && !self.has_ended();
        is_simple.then(|| self.reporter.report_set(changed, frame, next, &self.has_ended))?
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
    pub(super) fn follow(
        self: &Arc<Self>,
        changed: &AnyObject,
        stop: &Stop,
        edit: Option<&Edit<'_>>,
    ) -> Result<(), Error> {
        if self.route.has_links() { self.follow_link(changed, stop, edit) } else { Ok(()) }
    }

    #[inline(never)]
    fn follow_link(self: &Arc<Self>, changed: &AnyObject, stop: &Stop, edit: Option<&Edit<'_>>) -> Result<(), Error> {
        self.with_root(changed, |root| {
            if edit.is_some() && self.route.has_several_steps_at(stop) {
                self.reporter.forget_total();
            }
            self.reporter.changed(root, self.route.path(), edit);
            root.map_or(Ok(()), |root| {
                self.resubscribe(stop, edit.and_then(|edit| edit.change.get())).map_err(cannot(
                    "go on observing",
                    root,
                    self.route.path(),
                ))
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
        None if object.is_headerless() => "the runtime does not see the object's last release",
        None => "classes, tagged pointers and static objects have no observers",
        Some(0) => "the object is being deallocated",
        Some(_) => return Ok(()),
    };
    Err(Error::new(ErrorKind::Unsupported, obstacle))
}
