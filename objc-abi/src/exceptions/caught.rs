//! The exceptions that this thread's `@catch` and `@finally` blocks are handling.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::ptr;

use objc_core::AnyObject;

use super::cxx;
use super::flight::{Flight, abort_uncaught};
use super::unwinder::{_Unwind_DeleteException, _Unwind_Resume_or_Rethrow, Header};

/// One running block. Nested blocks share an exception when the outer rethrows it to the inner.
struct Handling {
    header: *mut Header,
    /// It is in flight again, so leaving the block must not delete it.
    rethrown: bool,
}

thread_local! {
    /// Innermost last. It has no destructor, so that it still works while the thread's other data is destroyed.
    static HANDLING: RefCell<ManuallyDrop<Vec<Handling>>> = const { RefCell::new(ManuallyDrop::new(Vec::new())) };
}

fn set_rethrown(header: *mut Header, rethrown: bool) {
    HANDLING.with_borrow_mut(|blocks| {
        blocks.iter_mut().filter(|block| block.header == header).for_each(|block| block.rethrown = rethrown);
    });
}

pub(super) fn is_being_handled(header: *mut Header) -> bool {
    HANDLING.with_borrow(|blocks| blocks.iter().any(|block| block.header == header))
}

/// Returns the thrown object. A foreign exception has none, and its header stands in for one: all that compiled code
/// can do with that is pass it to `objc_exception_throw`, for a bare `@throw;`.
#[unsafe(no_mangle)]
unsafe extern "C" fn objc_begin_catch(header: *mut Header) -> *mut AnyObject {
    set_rethrown(header, false);
    HANDLING.with_borrow_mut(|blocks| blocks.push(Handling { header, rethrown: false }));
    // SAFETY: a landing pad passes the exception that it got.
    unsafe {
        cxx::count_in_flight(header, -1);
        Flight::of(header).map_or(header.cast(), |flight| flight.object)
    }
}

/// Deleting a panic aborts, so `@catch (...)` cannot swallow one.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn objc_end_catch() {
    let finished = HANDLING.with_borrow_mut(|blocks| {
        let block = blocks.pop();
        if blocks.is_empty() {
            blocks.shrink_to_fit();
        }
        block
    });
    if let Some(block) = finished.filter(|block| !block.rethrown && !is_being_handled(block.header)) {
        // SAFETY: it is not in flight, and no other block has it.
        unsafe { _Unwind_DeleteException(block.header) }
    }
}

/// The end of a `@finally` block that an exception entered.
#[unsafe(no_mangle)]
pub(super) unsafe extern "C-unwind" fn objc_exception_rethrow(header: *mut Header) -> ! {
    set_rethrown(header, true);
    // SAFETY: the block that is handling the exception keeps it alive.
    unsafe {
        cxx::count_in_flight(header, 1);
        _Unwind_Resume_or_Rethrow(header);
        abort_uncaught(header)
    }
}

/// Makes the exceptions being handled forget an object that their handler is destroying outright, with `dealloc`.
pub(crate) fn disown(object: *mut AnyObject) {
    HANDLING.with_borrow(|blocks| {
        // SAFETY: an exception lives while it is being handled.
        let flights = blocks.iter().filter_map(|block| unsafe { Flight::of(block.header) });
        flights.filter(|flight| flight.object == object).for_each(|flight| flight.object = ptr::null_mut());
    });
}
