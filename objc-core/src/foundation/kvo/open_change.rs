//! One change to a key, from its will to its did.

use super::members_change::Edit;
use super::observation::Observation;
use super::step::Stop;
use crate::error::Error;
use crate::foundation::Caller;
use crate::hooks::Snapshot;
use crate::interop::contain;
use crate::object::AnyObject;

/// A change in progress, with those who subscribed when it began.
///
/// If a panic cuts it short, dropping it finishes the work: every path follows its links, and if the value had been
/// changed by then, every observer is still told.
pub(super) struct OpenChange<'a> {
    object: &'a AnyObject,
    stop: &'a Stop,
    subscribers: Snapshot<Observation>,
    /// Set if the key is a list that is changed in place.
    pub(super) edit: Option<&'a Edit<'a>>,
    /// How many places have had the will and not the did.
    begun: usize,
    /// How many have followed their links.
    followed: usize,
    has_changed: bool,
}

impl<'a> OpenChange<'a> {
    #[inline(always)]
    pub(super) fn new(object: &'a AnyObject, stop: &'a Stop, subscribers: Snapshot<Observation>) -> Self {
        Self { object, stop, subscribers, edit: None, begun: 0, followed: 0, has_changed: false }
    }

    /// Oldest subscriber first.
    #[inline(always)]
    pub(super) fn begin(&mut self, will: impl Fn(&Observation)) {
        for (_, subscriber) in self.subscribers.iter() {
            self.begun += 1;
            let Some(subscriber) = subscriber else { continue };
            will(subscriber);
        }
    }

    /// From now on, observers are told even if a panic comes before `finish`.
    pub(super) fn mark_changed(&mut self) {
        self.has_changed = true;
    }

    /// Newest subscriber first. Every path has moved on before any callback can change what it now leads to.
    #[inline(always)]
    pub(super) fn finish(&mut self) {
        self.has_changed = true;
        let (places, mut refusal) = (&*self.subscribers, None::<(Caller, Error)>);
        for (_, subscriber) in places {
            self.followed += 1;
            let Some(subscriber) = subscriber else { continue };
            if let Err(error) = subscriber.follow(self.object, self.stop, self.edit) {
                refusal = Some((subscriber.route.caller, error));
            }
        }
        for (_, subscriber) in places.iter().rev() {
            self.begun -= 1;
            let Some(subscriber) = subscriber else { continue };
            subscriber.did_change(self.object);
        }
        if let Some((caller, error)) = refusal {
            caller.raise(error);
        }
    }

    #[cold]
    fn finish_while_unwinding(&self) {
        let among = |places| self.subscribers[places..self.begun].iter().flat_map(|(_, subscriber)| subscriber);
        for subscriber in among(self.followed.min(self.begun)) {
            contain(|| _ = subscriber.follow(self.object, self.stop, self.edit));
        }
        for subscriber in among(0).rev() {
            contain(|| if self.has_changed { subscriber.did_change(self.object) } else { subscriber.abandon_change() });
        }
    }
}

impl Drop for OpenChange<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.begun > 0 {
            self.finish_while_unwinding();
        }
    }
}
