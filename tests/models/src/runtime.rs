//! `+initialize`, and changes to classes under the runtime lock.

use std::sync::OnceLock;

use loom_primitives::execution;
use objc_core::__abi::{self, Origin};
use objc_core::ErrorKind;
use objc_core::prelude::*;

use crate::explore::{Plain, race};

/// A class as Objective-C makes one. Unlike a `ClassPair`'s, it has a cache from its first message on.
fn class(superclass: Option<&'static Class>) -> &'static Class {
    let places = [(); 2].map(|()| Box::into_raw(Box::<Class>::new_uninit()).cast());
    // SAFETY: the places are new, fit a class, and are never freed.
    unsafe {
        __abi::build_objc_class(
            places,
            "Modelled",
            superclass,
            Origin::Image { has_ivars: false, is_for_gcc: false, is_in_library: false },
        )
    }
}

/// A class whose initialiser first messages another, if it has been given one, and then counts its run.
struct Initialized {
    class: &'static Class,
    messages: &'static OnceLock<&'static Class>,
    runs: &'static Plain<usize>,
    refusals: &'static Plain<usize>,
}

impl Initialized {
    fn new(superclass: Option<&'static Class>) -> Self {
        let (class, runs, refusals) = (class(superclass), Plain::new(0), Plain::new(0));
        let messages: &OnceLock<&Class> = Box::leak(Box::default());
        let initialize = move |_: &Class| {
            if let Some(Err(error)) = messages.get().map(|other| __abi::initialize(other)) {
                assert_eq!(error.kind(), ErrorKind::Cycle);
                refusals.increment();
            }
            runs.increment();
        };
        class.isa().add_method(sel!(initialize), initialize).unwrap();
        Self { class, messages, runs, refusals }
    }

    fn messaging(&self, other: &Self) {
        self.messages.set(other.class).unwrap();
    }

    fn message_after(&self, first: &Self) {
        __abi::initialize(self.class).unwrap();
        assert_eq!(first.runs.get(), 1);
    }
}

pub(crate) fn initialize_runs_once_before_any_use() {
    let class = Initialized::new(None);
    class.messaging(&class);
    race(|| class.message_after(&class), || class.message_after(&class));
}

/// The superclass's initialiser messages the subclass, whose own initialiser therefore returns first.
pub(crate) fn a_subclass_stays_closed_until_its_superclass_is_ready() {
    let parent = Initialized::new(None);
    let child = Initialized::new(Some(parent.class));
    parent.messaging(&child);
    race(|| parent.message_after(&parent), || child.message_after(&parent));
    assert_eq!(child.runs.get(), 1);
}

/// loom fails on a deadlock. At most one thread is refused, and both classes end up open.
pub(crate) fn initializers_that_wait_for_each_other_fail() {
    let (left, right) = (Initialized::new(None), Initialized::new(None));
    left.messaging(&right);
    right.messaging(&left);
    race(|| left.message_after(&left), || right.message_after(&right));
    assert!(left.refusals.get() + right.refusals.get() <= 1);
}

/// A cache is never left with a method that has been replaced.
pub(crate) fn a_first_send_meets_a_replacement() {
    let parent = class(None);
    let child = class(Some(parent));
    parent.isa().add_method(sel!(version), |_: &Class| 1_u8).unwrap();
    __abi::initialize(child).unwrap();
    let version = || -> u8 { msg_send![child, version] };
    let replace = || drop(parent.isa().replace_method(sel!(version), |_: &Class| 2_u8).unwrap());
    let (seen, ()) = race(version, replace);
    assert!(matches!(seen, 1 | 2) && version() == 2);
}

struct Capture(&'static Plain<usize>);

impl Drop for Capture {
    fn drop(&mut self) {
        self.0.increment();
    }
}

/// Whichever comes last drops the class's closures: once, and after the instance's last call.
pub(crate) fn the_last_instance_meets_disposal() {
    let mut pair = ClassPair::allocate_root(&format!("Disposable{}", execution())).unwrap();
    pair.make_thread_safe().unwrap();
    let drops = Plain::new(0);
    let capture = Capture(drops);
    pair.add_method(sel!(drops), move |_: &AnyObject| { &capture }.0.get()).unwrap();
    let class = pair.register().unwrap();
    let object = class.instantiate().unwrap();
    let send_and_release = move || {
        assert_eq!(object.send::<(), usize>(sel!(drops), ()).unwrap(), 0);
        assert_eq!(drops.get(), 0);
    };
    race(send_and_release, || class.dispose().unwrap());
    assert_eq!(drops.get(), 1);
}
