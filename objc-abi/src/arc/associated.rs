//! Associated objects, in the store that Rust's associated values use.

use objc_core::{__abi, AnyObject};

use super::{Strong, autorelease, copy, retain};
use crate::c::{CSel, Object};
use crate::upcalls;

const RETAINS: usize = 0x001;
const COPIES: usize = 0x002;
const IS_ATOMIC: usize = 0x300;

enum Association {
    /// Any word, which need not be an object at all.
    Assigned(usize),
    Owned {
        object: Strong,
        is_atomic: bool,
    },
}

/// A key is often `_cmd` in one accessor and `@selector` in the other, which this ABI gives different addresses.
#[unsafe(no_mangle)]
extern "C-unwind" fn objc_setAssociatedObject(object: Object, key: usize, value: Object, policy: usize) {
    let Some(object) = object else { return };
    let new = match policy & (RETAINS | COPIES) {
        0 => value.map(|value| Association::Assigned(value.as_ptr().expose_provenance())),
        owning => if owning == RETAINS { retain(value) } else { copy(value) }
            .map(|value| Association::Owned { object: Strong(value), is_atomic: policy & IS_ATOMIC != 0 }),
    };
    __abi::associate(object, CSel::canonical(key), new);
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_getAssociatedObject(object: Object, key: usize) -> Object {
    let key = CSel::canonical(key);
    std::iter::successors(object, |object| upcalls::prototype_of(object)).find_map(|object| associated(object, key))?
}

fn associated(object: &AnyObject, key: usize) -> Option<Object> {
    __abi::associated(object, key, |association| match association {
        // SAFETY: any address is a valid reference to something of no size.
        Association::Assigned(address) => unsafe { std::ptr::with_exposed_provenance::<AnyObject>(*address).as_ref() },
        Association::Owned { object, is_atomic: true } => autorelease(retain(Some(object.0))),
        Association::Owned { object, is_atomic: false } => Some(object.0),
    })
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_removeAssociatedObjects(object: Object) {
    if let Some(object) = object {
        object.clear_associated();
    }
}
