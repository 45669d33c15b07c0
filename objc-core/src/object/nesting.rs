//! Keeping the stack shallow while objects destroy one another.
//!
//! Up to [`MAX_DEPTH`], an object is destroyed inside its owner's destructor, as an `Rc` is. A deeper one is postponed,
//! and the destructor at [`LOOP_DEPTH`] ends such objects one by one before it returns.

use std::cell::{Cell, RefCell};
use std::iter;
use std::mem::{self, ManuallyDrop};
use std::ptr::NonNull;

use super::destruction::for_each_despite_panics;
use super::{AnyObject, Flags, SideTable};
use crate::sync::{Defer, local};

const MAX_DEPTH: u32 = 256;
const LOOP_DEPTH: u32 = MAX_DEPTH - 32;

#[derive(Default)]
struct Backlog {
    /// Dying objects that nothing else will destroy, the next one last.
    postponed: Vec<NonNull<AnyObject>>,
    /// A share of the memory of each deep Objective-C object, to which a postponed one may have an unretained pointer.
    owners: Vec<NonNull<SideTable>>,
}

local! {
    static DEPTH: Cell<u32> = Cell::new(0);
    /// It is emptied after each use and has no destructor, so that it works while a thread ends.
    static BACKLOG: ManuallyDrop<RefCell<Backlog>> =
        ManuallyDrop::new(RefCell::new(Backlog { postponed: Vec::new(), owners: Vec::new() }));
}

/// Runs `destroy` now or, deep inside other destructors, has the object destroyed before those return.
///
/// # Safety
/// The object's count has just reached zero, and `destroy` does what its class's destructor does.
#[inline(always)]
pub(crate) unsafe fn run_or_postpone(object: &AnyObject, destroy: impl FnOnce()) {
    // `with` is not inlined around a closure as large as `destroy`.
    let outer = DEPTH.with(|depth| depth.replace(depth.get() + 1));
    let _leave = Defer(|| DEPTH.with(|depth| depth.set(outer)));
    let _backlog = Defer(|| {
        if outer == LOOP_DEPTH {
            finish_backlog()
        }
    });
    // SAFETY: the count has just reached zero.
    if outer < LOOP_DEPTH || !unsafe { postpone_if_too_deep(object, outer) } {
        destroy();
    }
}

/// # Safety
/// The object's count has just reached zero. If it is postponed, the caller leaves it alone.
#[cold]
unsafe fn postpone_if_too_deep(object: &AnyObject, depth: u32) -> bool {
    BACKLOG.with(|backlog| {
        let mut backlog = backlog.borrow_mut();
        if depth >= MAX_DEPTH {
            // SAFETY: `finish_backlog` will destroy it.
            unsafe { object.mark_dying() };
            backlog.postponed.push(object.into());
        } else if let Some(side_table) = object.isa().has(Flags::HAS_OBJC).then(|| object.side_table()).flatten() {
            // SAFETY: the object has not been destroyed, so it holds a share of its side table.
            unsafe { side_table.as_ref() }.retain();
            backlog.owners.push(side_table);
        }
        depth >= MAX_DEPTH
    })
}

#[cold]
fn finish_backlog() {
    let _owners = Defer(|| {
        for side_table in BACKLOG.with(|backlog| backlog.take()).owners {
            // SAFETY: `postpone_if_too_deep` took this share.
            unsafe { SideTable::release(side_table) };
        }
    });
    // Siblings go in the order in which they were released.
    let mut ordered = 0;
    let next = || {
        BACKLOG.with(|backlog| {
            let postponed = &mut backlog.borrow_mut().postponed;
            let newest = postponed.len().saturating_sub(1);
            postponed[mem::replace(&mut ordered, newest)..].reverse();
            postponed.pop()
        })
    };
    // SAFETY: a postponed object's count is gone, and only this list leads to it.
    for_each_despite_panics(iter::from_fn(next), &|object| unsafe { object.as_ref().destroy() });
}
