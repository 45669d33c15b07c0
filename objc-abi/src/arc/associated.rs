//! Associated objects, keyed by address.

use std::sync::{Arc, Mutex};

use objc_core::{__abi, AnyObject};
use rustc_hash::FxHashMap;

use super::{Strong, autorelease, copy, retain};
use crate::c::{Object, lock};

const RETAINS: usize = 0x001;
const COPIES: usize = 0x002;
const IS_ATOMIC: usize = 0x300;

#[derive(Clone)]
enum Association {
    /// Any word, which need not be an object at all.
    Assigned(usize),
    /// Shared, so that the object is only ever messaged outside the lock.
    Owned { object: Arc<Strong>, is_atomic: bool },
}

#[derive(Default)]
struct Associations(Mutex<FxHashMap<usize, Association>>);

fn existing(object: Option<&AnyObject>) -> Option<&Associations> {
    __abi::existing_attachment(object?)
}

pub(crate) fn remove_associations(object: Option<&AnyObject>) {
    drop(existing(object).map(|all| std::mem::take(&mut *lock(&all.0))));
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_setAssociatedObject(object: Object, key: usize, value: Object, policy: usize) {
    let Some(object) = object else { return };
    let new = match policy & (RETAINS | COPIES) {
        0 => value.map(|value| Association::Assigned(value.as_ptr().expose_provenance())),
        owning => if owning == RETAINS { retain(value) } else { copy(value) }
            .map(|value| Association::Owned { object: Arc::new(Strong(value)), is_atomic: policy & IS_ATOMIC != 0 }),
    };
    let old = match new {
        Some(new) => lock(&__abi::attachment::<Associations>(object).0).insert(key, new),
        None => existing(Some(object)).and_then(|all| lock(&all.0).remove(&key)),
    };
    drop(old);
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_getAssociatedObject(object: Object, key: usize) -> Object {
    let association = lock(&existing(object)?.0).get(&key)?.clone();
    match association {
        // SAFETY: any address is a valid reference to something of no size.
        Association::Assigned(address) => unsafe { std::ptr::with_exposed_provenance::<AnyObject>(address).as_ref() },
        Association::Owned { object, is_atomic: true } => autorelease(retain(Some(object.0))),
        Association::Owned { object, is_atomic: false } => Some(object.0),
    }
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_removeAssociatedObjects(object: Object) {
    remove_associations(object);
}
