//! `NSEnumerator`, and fast enumeration.

use std::borrow::Cow;
use std::ffi::{CStr, c_ulong};
use std::iter;
use std::sync::atomic::{AtomicUsize, Ordering};

use objc_core::prelude::*;

use super::ARRAY;
use crate::arc::Strong;
use crate::c::{CSel, Object};
use crate::foundation::builtin::{Method, OBJECT, builtin};
use crate::send::{imp, send};

pub(super) const ENUMERATE: &CStr = c"Q40@0:8^{?=Q^@^Q[5Q]}16^@24Q32";

/// `NSFastEnumerationState`.
#[repr(C)]
pub(super) struct State {
    state: c_ulong,
    items: *const Object,
    mutations: *const c_ulong,
    extra: [c_ulong; 5],
}

impl State {
    fn point_at(&mut self, items: *const Object) {
        static NO_MUTATIONS: c_ulong = 0;
        (self.state, self.items, self.mutations) = (1, items, &NO_MUTATIONS);
    }

    /// Gives the loop every member at once. A copy is kept by the pool.
    pub(super) fn give<'a>(&mut self, members: impl FnOnce() -> Cow<'a, [Strong]>) -> usize {
        if self.state != 0 {
            return 0;
        }
        let members = match members() {
            Cow::Borrowed(members) => members,
            Cow::Owned(copy) => ARRAY.lend(copy).and_then(|array| ARRAY.contents(array)).map_or(&[][..], Vec::as_slice),
        };
        self.point_at(members.as_ptr().cast());
        members.len()
    }
}

builtin! {
    /// The members, and how many have been given out.
    ENUMERATOR: (Vec<Strong>, AtomicUsize) = "NSEnumerator", methods
}

fn methods(_: &Class) -> [Vec<Method>; 2] {
    let instance = vec![
        (sel!(nextObject), OBJECT, imp!(next_object, 1)),
        (sel!(allObjects), OBJECT, imp!(all_objects, 1)),
        (sel!(countByEnumeratingWithState:objects:count:), ENUMERATE, imp!(enumerate, 3)),
    ];
    [instance, Vec::new()]
}

pub(super) fn enumerator_of(members: impl Into<Vec<Strong>>) -> Object {
    ENUMERATOR.lend((members.into(), AtomicUsize::new(0)))
}

fn send_next_object(enumerator: &AnyObject) -> Object {
    // SAFETY: an enumerator's `nextObject` takes nothing and returns an object.
    unsafe { send!(ENUMERATOR.require(enumerator), "nextObject") }
}

/// All that the enumerator has left.
pub(super) fn drain(enumerator: Object) -> Vec<Strong> {
    iter::from_fn(|| send_next_object(enumerator?)).map(Strong::retaining).collect()
}

extern "C-unwind" fn next_object(this: &'static AnyObject) -> Object {
    let (members, given) = ENUMERATOR.contents(this)?;
    // Relaxed: the count publishes nothing.
    Some(members.get(given.fetch_add(1, Ordering::Relaxed))?.0)
}

extern "C-unwind" fn all_objects(this: Object) -> Object {
    ARRAY.lend(drain(this))
}

/// One at a time, so that a loop which ends early leaves the rest.
extern "C-unwind" fn enumerate(this: &AnyObject, _: CSel, state: &mut State) -> usize {
    let Some(next) = send_next_object(this) else { return 0 };
    state.extra[0] = next.as_ptr().expose_provenance() as c_ulong;
    state.point_at(state.extra.as_ptr().cast());
    1
}
