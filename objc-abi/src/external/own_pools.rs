//! One stack of autoreleased objects, where a Foundation that was compiled by GCC would keep a second.
//!
//! Its `NSAutoreleasePool` goes on keeping the chain of pool objects. Each of those notes a height in the runtime's
//! stack, and what is autoreleased goes there. So a pool of either language drains what both have put off.

use std::cell::RefCell;
use std::mem::{self, ManuallyDrop};

use objc_core::{__abi, AnyObject, Imp, sel};

use super::own_memory::wrap;
use crate::c::{CSel, Object};
use crate::reflection::define;
use crate::send::imp;

thread_local! {
    /// The address and height of each open pool, the innermost last. A Foundation ends pools while the thread's other
    /// data is destroyed, so this has no destructor, and is freed whenever it is empty.
    static OPEN: RefCell<ManuallyDrop<Vec<(usize, usize)>>> = const { RefCell::new(ManuallyDrop::new(Vec::new())) };
}

pub(super) fn start() {
    let Some(class) = super::class("NSAutoreleasePool") else { return };
    // SAFETY: Foundation gives these methods these types, and each replacement does what the original did.
    unsafe {
        wrap(class, sel!(init), imp!(open, [_, _]), c"@16@0:8");
        wrap(class, sel!(emptyPool), imp!(empty, [_, _]), c"v16@0:8");
        wrap(class, sel!(dealloc), imp!(close, [_, _]), c"v16@0:8");
        for side in [class, class.isa()] {
            define(side, sel!(addObject:), imp!(add, 3), c"v24@0:8@16", true);
            define(side, sel!(autoreleaseCountForObject:), imp!(count, 3), c"I24@0:8@16", true);
        }
    }
}

type Method<R> = unsafe extern "C-unwind" fn(&AnyObject, CSel) -> R;

fn position(open: &[(usize, usize)], pool: &AnyObject) -> Option<usize> {
    open.iter().rposition(|(address, _)| *address == pool.as_ptr().addr())
}

/// # Safety
/// `original` is the pool's `init`.
unsafe extern "C-unwind" fn open(original: &Imp, pool: &AnyObject) -> Object {
    OPEN.with_borrow_mut(|open| open.push((pool.as_ptr().addr(), __abi::pool_height())));
    // SAFETY: `init` takes nothing and returns an object.
    unsafe { mem::transmute::<Imp, Method<Object>>(*original)(pool, sel!(init).into()) }
}

/// # Safety
/// `original` is the pool's `emptyPool`, and nothing still uses what the pool keeps alive.
unsafe extern "C-unwind" fn empty(original: &Imp, pool: &AnyObject) {
    // SAFETY: `emptyPool` takes nothing, and ends the pools inside this one. What is left above its height is its own.
    unsafe {
        mem::transmute::<Imp, Method<()>>(*original)(pool, sel!(emptyPool).into());
        if let Some(height) = OPEN.with_borrow(|open| Some(open[position(open, pool)?].1)) {
            __abi::drain_to(height);
        }
    }
}

/// # Safety
/// `original` is the pool's `dealloc`, and the pool is not used again.
unsafe extern "C-unwind" fn close(original: &Imp, pool: &AnyObject) {
    // SAFETY: `dealloc` takes nothing. Only the pool's address is used afterwards.
    unsafe { mem::transmute::<Imp, Method<()>>(*original)(pool, sel!(dealloc).into()) };
    OPEN.with_borrow_mut(|open| {
        let outer = position(open, pool).unwrap_or(open.len());
        open.truncate(outer);
        if open.is_empty() {
            open.shrink_to_fit();
        }
    });
}

/// # Safety
/// The caller gives up a reference to `object`.
unsafe extern "C-unwind" fn add(_: Object, _: CSel, object: Object) {
    // SAFETY: the reference is the pool's from here on.
    object.inspect(|object| __abi::autorelease(unsafe { __abi::id_from_raw(object) }));
}

extern "C-unwind" fn count(_: Object, _: CSel, object: Object) -> u32 {
    object.map_or(0, |object| __abi::pending_releases(Some(object))) as u32
}
