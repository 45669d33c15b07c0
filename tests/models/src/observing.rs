//! Observers that come and go during a set: the real subscriptions and rosters, on an object with one key.

#[path = "../../../objc-core/src/observing/observed.rs"]
mod observed;

use std::cell::Cell;
use std::sync::Arc;

use observation::Observation;
use observed::Subscription;

use crate::object::AnyObject;
use crate::selector::Sel;
use crate::stand_ins::{accessor, caller, open_values, policy};
use crate::sync::{Plain, race};

mod observation {
    use super::*;

    /// Counts what it is told. Only one thread sets, so only one counts.
    pub(super) struct Observation {
        /// Written by the subscriber's thread and read by the setter's.
        pub(super) captures: Plain<()>,
        pub(super) wills: Cell<usize>,
        pub(super) dids: Cell<usize>,
    }

    impl Observation {
        pub(super) fn will_change(&self, _: &AnyObject) {
            self.captures.get();
            self.wills.update(|count| count + 1);
        }

        pub(super) fn did_change(&self, _: &AnyObject) {
            self.dids.update(|count| count + 1);
        }

        pub(super) fn follow(&self, _: &AnyObject, _: Sel) {}
        pub(super) fn abandon_change(&self) {}
        pub(super) fn end_if_rooted_at(&self, _: usize) {}
    }
}

struct Observer(Arc<Observation>);

impl Observer {
    #[expect(clippy::arc_with_non_send_sync, reason = "loom's threads take turns")]
    fn of(object: &AnyObject) -> (Self, Subscription) {
        let observation = Arc::new(Observation { captures: Plain::new(()), wills: 0.into(), dids: 0.into() });
        // SAFETY: the object is counted, and loom checks how the observation is shared.
        let subscription =
            unsafe { Subscription::new(caller::Caller, object, Sel::register("key"), observation.clone()) };
        (Self(observation), subscription.unwrap())
    }

    /// How many changes it heard, each of them whole. It must have been let go of.
    fn heard(self) -> usize {
        let observation = Arc::into_inner(self.0).expect("a removed observer is still held");
        assert_eq!(observation.wills.get(), observation.dids.get());
        observation.dids.get()
    }
}

/// One observer stays and hears every set. Another leaves, and a third arrives, while the first set is under way.
pub(crate) fn a_removal_meets_a_set() {
    let object = AnyObject::new();
    let ((staying, stay), (leaving, leave)) = (Observer::of(&object), Observer::of(&object));
    let change_observers = || {
        drop(leave);
        Observer::of(&object)
    };
    let (_, (arriving, arrival)) = race(|| object.set(), change_observers);
    assert!(leaving.heard() <= 1);
    object.set();
    drop((stay, arrival));
    assert!(staying.heard() == 2 && arriving.heard() >= 1 && object.setter.is_empty());
}

/// The newcomer must not join a key whose setter is being unwrapped.
pub(crate) fn the_last_removal_meets_a_new_observer() {
    let object = AnyObject::new();
    let (leaving, leave) = Observer::of(&object);
    let arrive_and_set = || {
        let arrival = Observer::of(&object);
        object.set();
        arrival
    };
    let ((arriving, arrival), ()) = race(arrive_and_set, || drop(leave));
    drop(arrival);
    assert!(arriving.heard() == 1 && leaving.heard() <= 1 && object.setter.is_empty());
}
