//! What the collections do with their members.

use std::hash::BuildHasher;
use std::{iter, slice};

use foldhash::HashMap;
use objc_core::__abi;
use objc_core::prelude::*;

use crate::arc::Strong;
use crate::c::{CSel, Object};
use crate::foundation::throw_invalid_argument;
use crate::foundation::variadic::VaList;
use crate::send::send;

/// Whether `hash` and `isEqual:` have their usual types. Safe Rust may give them others under a root of its own.
fn has_usual_methods(object: &AnyObject) -> bool {
    let root = iter::successors(Some(object.isa()), |class| class.superclass()).last();
    root.is_some_and(|root| root == NSObject::class() || root == NSProxy::class() || __abi::is_objc_class(root))
}

fn hash_of(object: &AnyObject) -> usize {
    if !has_usual_methods(object) {
        return foldhash::fast::FixedState::default().hash_one(object.retain()) as usize;
    }
    // SAFETY: `hash` takes nothing and returns an `NSUInteger`.
    unsafe { send!(object, "hash") }
}

pub(in crate::foundation) fn are_equal(first: &AnyObject, second: &AnyObject) -> bool {
    // SAFETY: `isEqual:` takes an object and returns a `BOOL`.
    let ask = || -> u8 { unsafe { send!(first, "isEqual:", second) } };
    first.as_ptr() == second.as_ptr()
        || if has_usual_methods(first) { ask() != 0 } else { first.retain() == second.retain() }
}

pub(super) fn member(object: Object) -> Strong {
    Strong::retaining(object.unwrap_or_else(|| throw_invalid_argument("a collection cannot hold nil; use NSNull")))
}

/// # Safety
/// `objects` is null, or points at `count` objects or nils.
pub(super) unsafe fn members_at(objects: *const Object, count: usize) -> Vec<Strong> {
    match (count, objects.is_null()) {
        (0, _) => Vec::new(),
        (_, true) => throw_invalid_argument(&format!("the C array of {count} objects is NULL")),
        // SAFETY: it points at that many.
        _ => unsafe { slice::from_raw_parts(objects, count) }.iter().copied().map(member).collect(),
    }
}

/// # Safety
/// The arguments are objects, ended by nil.
pub(super) unsafe fn members_in(arguments: &mut VaList) -> Vec<Strong> {
    // SAFETY: the arguments up to the first nil are objects.
    iter::from_fn(|| unsafe { arguments.next_object() }).map(Strong::retaining).collect()
}

/// Sends `count` to an array, dictionary or set.
///
/// # Safety
/// The object is one of those.
pub(super) unsafe extern "C-unwind" fn count_of(collection: &AnyObject) -> usize {
    // SAFETY: their `count` takes nothing and returns an `NSUInteger`.
    unsafe { send!(collection, "count") }
}

/// Each member's answer to `valueForKey:`.
pub(super) fn values_for_key(members: &[Strong], key: Object) -> impl Iterator<Item = Option<Strong>> {
    // SAFETY: `valueForKey:` takes and returns an object. Only Objective-C asks, which answers for the members.
    let value = move |member: &Strong| -> Object { unsafe { send!(member.0, "valueForKey:", key) } };
    members.iter().map(move |member| value(member).map(Strong::retaining))
}

pub(super) fn set_values_for_key(members: &[Strong], value: Object, key: Object) {
    for member in members {
        // SAFETY: `setValue:forKey:` takes two objects. Only Objective-C asks, which answers for the members.
        let () = unsafe { send!(member.0, "setValue:forKey:", value, key) };
    }
}

/// The `addObserver:forKeyPath:options:context:` of an array or set.
pub(super) extern "C-unwind" fn refuse_observer(this: &AnyObject, _: CSel) {
    throw_invalid_argument(&format!("an {} cannot be observed; observe the key that holds it", this.class()))
}

/// Objects of which no two are equal, in the order in which they came.
#[derive(Default)]
pub(in crate::foundation) struct Distinct {
    objects: Vec<Strong>,
    /// The indexes of those with each hash.
    by_hash: HashMap<usize, Vec<usize>>,
}

impl Distinct {
    pub(super) fn objects(&self) -> &[Strong] {
        &self.objects
    }

    pub(super) fn index_of(&self, object: &AnyObject) -> Option<usize> {
        self.by_hash.get(&hash_of(object))?.iter().copied().find(|index| are_equal(object, self.objects[*index].0))
    }

    /// Adds the object, unless an equal one is there. Says whether it did.
    pub(super) fn insert(&mut self, object: Strong) -> bool {
        let alike = self.by_hash.entry(hash_of(object.0)).or_default();
        let is_new = !alike.iter().any(|index| are_equal(object.0, self.objects[*index].0));
        if is_new {
            alike.push(self.objects.len());
            self.objects.push(object);
        }
        is_new
    }
}

impl FromIterator<Strong> for Distinct {
    fn from_iter<I: IntoIterator<Item = Strong>>(objects: I) -> Self {
        let mut distinct = Self::default();
        for object in objects {
            distinct.insert(object);
        }
        distinct
    }
}
