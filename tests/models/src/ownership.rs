//! Releases from Rust and from C, and weak references, against one another.

use objc_core::__abi;
use objc_core::prelude::*;

use crate::explore::{Plain, race};

#[objc_class(thread_safe)]
struct Mortal {
    deaths: &'static Plain<usize>,
}

impl Drop for Mortal {
    fn drop(&mut self) {
        self.deaths.increment();
    }
}

fn mortal() -> (Id<Mortal>, &'static Plain<usize>) {
    let deaths = Plain::new(0);
    (Id::new(MortalIvars { deaths }), deaths)
}

fn use_and_release(object: Id<Mortal>) {
    assert_eq!(object.deaths.get(), 0, "a dead object was used");
}

/// Uses the object, and then does what `objc_release` does.
fn use_and_release_from_c(object: Id<Mortal>) {
    assert_eq!(object.deaths.get(), 0, "a dead object was used");
    // SAFETY: the handle's reference is ours to release, and the object is not used afterwards.
    unsafe { __abi::Ordinary::new(__abi::id_into_raw(object).as_ref()).expect("it has a header").release() }
}

/// Whichever thread lets go last destroys the object, after the other has finished with it; and so with its memory.
pub(crate) fn an_upgrade_meets_the_last_release() {
    let (object, deaths) = mortal();
    let weak = Id::downgrade(&object);
    race(move || use_and_release(object), move || weak.upgrade().map(use_and_release));
    assert_eq!(deaths.get(), 1);
}

pub(crate) fn two_threads_make_the_first_weak_reference() {
    let (object, deaths) = mortal();
    let (mine, theirs) = race(|| Id::downgrade(&object), || Id::downgrade(&object));
    assert!(mine.upgrade().is_some() && theirs.upgrade().is_some());
    drop(object);
    assert!(mine.upgrade().is_none() && theirs.upgrade().is_none() && deaths.get() == 1);
}

/// The only owner skips the atomic decrement.
pub(crate) fn two_releases_from_c_meet() {
    let (mine, deaths) = mortal();
    let theirs = mine.clone();
    race(move || use_and_release_from_c(mine), move || use_and_release_from_c(theirs));
    assert_eq!(deaths.get(), 1);
}

/// A count of one does not make an owner the only one, if another has left a weak reference.
pub(crate) fn a_release_from_c_meets_a_new_weak_reference() {
    let (mine, deaths) = mortal();
    let theirs = mine.clone();
    let leave_and_return = move || {
        let weak = Id::downgrade(&theirs);
        drop(theirs);
        weak.upgrade().map(use_and_release_from_c)
    };
    race(move || use_and_release_from_c(mine), leave_and_return);
    assert_eq!(deaths.get(), 1);
}
