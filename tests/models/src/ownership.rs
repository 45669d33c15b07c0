//! Releases from Rust and from C, and weak references, against one another.

use std::sync::OnceLock;

use objc_core::__abi::{self, FoundationMemory, Origin};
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

/// An object as a Foundation that GCC compiled has it. Nothing but the runtime's lock orders the changes to its count.
#[repr(C)]
struct Headerless {
    isa: &'static Class,
    owners: &'static Plain<usize>,
}

impl Headerless {
    fn class() -> &'static Class {
        static CLASS: OnceLock<&Class> = OnceLock::new();
        // SAFETY: the places are new, and each function is given only instances of this class.
        CLASS.get_or_init(|| unsafe {
            FoundationMemory {
                allocate: |_, _| None,
                is_watched: |_| true,
                count: |object| Self::owners(object).get(),
                increment: |object| Self::owners(object).increment(),
                decrement: |object| {
                    Self::owners(object).set(Self::owners(object).get() - 1);
                    Self::owners(object).get() == 0
                },
            }
            .connect();
            let places = [(); 2].map(|()| Box::into_raw(Box::<Class>::new_uninit()).cast());
            __abi::build_objc_class(
                places,
                "Headerless",
                None,
                Origin::Image { has_ivars: true, is_for_gcc: true, is_in_library: false },
            )
        })
    }

    fn owners(object: &AnyObject) -> &'static Plain<usize> {
        // SAFETY: the model has only such objects, and never frees one.
        unsafe { (*object.as_ptr().cast::<Self>()).owners }
    }
}

pub(crate) fn an_upgrade_meets_the_last_release_of_a_foundations_object() {
    let memory = Box::into_raw(Box::new(Headerless { isa: Headerless::class(), owners: Plain::new(1) }));
    let (address, deaths) = (memory.expose_provenance(), Plain::new(0));
    // SAFETY: the memory is an object, and is never freed.
    let object = move || unsafe { &*std::ptr::with_exposed_provenance::<AnyObject>(address) };
    // SAFETY: each call gives up a reference, and the object is not used after the last.
    let release = move || unsafe {
        assert_eq!(deaths.get(), 0, "a dead object was used");
        __abi::release_headerless(object(), || {
            deaths.increment();
            __abi::forget_headerless(address);
        });
    };
    let weak = Weak::from(object());
    race(release, move || weak.upgrade().map(std::mem::forget).map(|()| release()));
    assert_eq!(deaths.get(), 1);
}
