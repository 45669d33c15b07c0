//! The cells that hold `__block` variables. One starts on the stack, and moves when a block that uses it is copied.

use std::alloc::{self, Layout};
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering, fence};

use super::literal::{HAS_HELPERS, ON_HEAP, layout_of_copy};

/// [`Helpers`] follow if the flags say so, and then the variable.
#[repr(C)]
pub(super) struct Cell {
    /// Unused by Objective-C code. On the heap, how many blocks and scopes share the cell.
    owners: AtomicUsize,
    /// Where the variable is now: this cell, or its copy on the heap.
    current: AtomicPtr<Cell>,
    /// On the heap, the low byte is the logarithm of the allocation's alignment.
    flags: u32,
    size: u32,
}

const ALIGNMENT_BITS: u32 = 0xff;

#[repr(C)]
struct Helpers {
    move_to: unsafe extern "C-unwind" fn(destination: *mut Cell, source: *mut Cell),
    dispose: unsafe extern "C-unwind" fn(*mut Cell),
}

/// # Safety
/// The cell is live.
unsafe fn helpers(cell: *mut Cell) -> Option<Helpers> {
    // SAFETY: the flag says that they are there.
    unsafe { ((*cell).flags & HAS_HELPERS != 0).then(|| cell.add(1).cast::<Helpers>().read()) }
}

/// Gives a block a share of the cell, which first moves to the heap if it has not yet.
///
/// # Safety
/// The cell is live.
pub(super) unsafe fn share(cell: *mut Cell) -> *mut Cell {
    // SAFETY: the cell is live; the scope owns a share of the heap copy for as long as its own cell is live.
    unsafe {
        // Acquire: pairs with the exchange in `move_to_heap`.
        let current = (*cell).current.load(Ordering::Acquire);
        let shared = if (*current).flags & ON_HEAP == 0 { move_to_heap(current) } else { current };
        // Relaxed: the share that keeps the cell alive already orders our view of it.
        (*shared).owners.fetch_add(1, Ordering::Relaxed);
        shared
    }
}

/// Returns the heap copy, which the variable's scope owns.
///
/// # Safety
/// The cell is live, and on the stack.
unsafe fn move_to_heap(cell: *mut Cell) -> *mut Cell {
    // SAFETY: the cell is live; the copy has the cell's size, which covers at least a `Cell`.
    unsafe {
        let size = (*cell).size;
        let layout = layout_of_copy(cell.addr(), size as usize);
        let copy = alloc::alloc(layout).cast::<Cell>();
        if copy.is_null() {
            alloc::handle_alloc_error(layout);
        }
        let flags = (*cell).flags & !ALIGNMENT_BITS | ON_HEAP | layout.align().ilog2();
        copy.write(Cell { owners: AtomicUsize::new(1), current: AtomicPtr::new(copy), flags, size });
        copy.add(1).cast::<u8>().copy_from(cell.add(1).cast(), layout.size() - size_of::<Cell>());
        // This comes before the helper, which may copy a block that uses this very cell. Another thread may get here
        // first: release and acquire pair with each other, and with the loads in `share` and `release`.
        if let Err(winner) = (*cell).current.compare_exchange(cell, copy, Ordering::AcqRel, Ordering::Acquire) {
            alloc::dealloc(copy.cast(), layout);
            return winner;
        }
        if let Some(helpers) = helpers(cell) {
            (helpers.move_to)(copy, cell);
        }
        copy
    }
}

/// Gives up a block's or the scope's share. Objective-C code itself destroys what is left on the stack.
///
/// # Safety
/// The cell is live, and the caller has not yet given up its share.
pub(super) unsafe fn release(cell: *mut Cell) {
    // SAFETY: the cell is live, and the caller has a share of it; the last owner frees the copy with the layout that
    // `move_to_heap` recorded.
    unsafe {
        // Acquire: pairs with the exchange in `move_to_heap`.
        let cell = (*cell).current.load(Ordering::Acquire);
        // Release, then acquire for the last: every owner's use of the variable happens before its destruction.
        if (*cell).flags & ON_HEAP != 0 && (*cell).owners.fetch_sub(1, Ordering::Release) == 1 {
            fence(Ordering::Acquire);
            if let Some(helpers) = helpers(cell) {
                (helpers.dispose)(cell);
            }
            let align = 1 << ((*cell).flags & ALIGNMENT_BITS);
            alloc::dealloc(cell.cast(), Layout::from_size_align_unchecked((*cell).size as usize, align));
        }
    }
}
