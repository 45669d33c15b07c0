//! Weak references against the last release.

#[path = "../../../objc-core/src/ownership/weak.rs"]
mod weak;

pub(crate) use weak::Weak;

use crate::object::{AnyObject, Id};
use crate::sync::race;

/// Whichever thread lets go last destroys the object, after the other has finished with it; and so with its memory.
pub(crate) fn an_upgrade_meets_the_last_release() {
    let object = AnyObject::new();
    let (weak, deaths) = (Id::downgrade(&object), object.deaths);
    let use_and_release = |object: Id<AnyObject>| assert_eq!(object.deaths.get(), 0, "a dead object was used");
    race(move || use_and_release(object), move || weak.upgrade().map(use_and_release));
    assert_eq!(deaths.get(), 1);
}

pub(crate) fn two_threads_make_the_first_weak_reference() {
    let object = AnyObject::new();
    let deaths = object.deaths;
    let (mine, theirs) = race(|| Id::downgrade(&object), || Id::downgrade(&object));
    assert!(mine.upgrade().is_some() && theirs.upgrade().is_some());
    drop(object);
    assert!(mine.upgrade().is_none() && theirs.upgrade().is_none() && deaths.get() == 1);
}
