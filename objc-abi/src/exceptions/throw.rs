//! What Objective-C code calls to throw, catch and rethrow, and what happens when nothing catches.

use std::cell::{Cell, RefCell};
use std::mem::{self, ManuallyDrop};
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering};

use objc_core::{AnyObject, Class, sel};

use super::cxx::{self, Library};
use super::flight::Flight;
use super::unwinder::{_Unwind_DeleteException, _Unwind_RaiseException, _Unwind_Resume_or_Rethrow, Header};
use crate::c::{MaybeClass, hook};
use crate::failure::{abort, warn};
use crate::send::{class_of, find, send};

/// One running `@catch` or `@finally` block. Nested blocks share an exception when the outer rethrows it to the inner.
struct Handling {
    header: *mut Header,
    /// It is in flight again, so leaving the block must not delete it.
    rethrown: bool,
}

thread_local! {
    /// Innermost last. It has no destructor, so that it still works while the thread's other data is destroyed.
    static HANDLING: RefCell<ManuallyDrop<Vec<Handling>>> = const { RefCell::new(ManuallyDrop::new(Vec::new())) };
    /// The C++ library that last took another language's exception through an Objective-C++ frame on this thread.
    pub(super) static LAST_LIBRARY: Cell<Option<Library>> = const { Cell::new(None) };
}

fn set_rethrown(header: *mut Header, rethrown: bool) {
    HANDLING.with_borrow_mut(|blocks| {
        blocks.iter_mut().filter(|block| block.header == header).for_each(|block| block.rethrown = rethrown);
    });
}

fn is_being_handled(header: *mut Header) -> bool {
    HANDLING.with_borrow(|blocks| blocks.iter().any(|block| block.header == header))
}

/// `@throw`.
///
/// # Safety
/// `object` is nil, a live object, or what the innermost handler was given for its exception.
#[unsafe(no_mangle)]
pub(super) unsafe extern "C-unwind" fn objc_exception_throw(object: *mut AnyObject) -> ! {
    // SAFETY: what a handler was given in place of an object never gets past the first two steps.
    unsafe {
        if is_being_handled(object.cast()) {
            objc_exception_rethrow(object.cast());
        }
        if let Some(library) = LAST_LIBRARY.get() {
            library.rethrow_if_caught_value(object);
        }
        rethrow_if_wrapper(object.as_ref());
        raise_or_abort(Flight::start(object.as_ref()))
    }
}

/// # Safety
/// `header` is a live exception that no other thread is unwinding with.
pub(super) unsafe fn raise_or_abort(header: *mut Header) -> ! {
    // SAFETY: the unwinder returns only if it has found no handler, and so has left the exception alone.
    unsafe {
        _Unwind_RaiseException(header);
        abort_uncaught(header)
    }
}

/// Returns the thrown object. An exception of another language has none, and its header stands in for one: all that
/// Objective-C code can do with that is pass it to `objc_exception_throw`, for a bare `@throw;`.
///
/// # Safety
/// `header` is the exception that the calling landing pad got.
#[unsafe(no_mangle)]
unsafe extern "C" fn objc_begin_catch(header: *mut Header) -> *mut AnyObject {
    set_rethrown(header, false);
    HANDLING.with_borrow_mut(|blocks| blocks.push(Handling { header, rethrown: false }));
    // SAFETY: the exception lives until `objc_end_catch`.
    unsafe {
        cxx::count_in_flight(header, -1);
        Flight::object_in(header).unwrap_or(header.cast())
    }
}

/// Deleting a panic aborts, so `@catch (...)` cannot swallow one.
///
/// # Safety
/// The block of the innermost [`objc_begin_catch`] has finished with its exception.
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
///
/// # Safety
/// A running block of this thread is handling `header`.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn objc_exception_rethrow(header: *mut Header) -> ! {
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
        // SAFETY: an exception lives while it is being handled, and only its handler's thread uses it.
        unsafe {
            let flights = blocks.iter().filter_map(|block| Flight::of(block.header));
            flights.filter(|flight| (**flight).object == object).for_each(|flight| (*flight).object = ptr::null_mut());
        }
    });
}

hook!(
    /// GNUstep's way to catch another language's exception as an object: it names a class that wraps one.
    _objc_class_for_boxing_foreign_exception: fn(u64) -> MaybeClass
);

/// The class that would wrap an exception of another language. A panic is never wrapped, since only Rust may end one.
pub(super) fn wrapper_class(exception_class: u64) -> MaybeClass {
    // Releases of Rust differ in the order of these bytes.
    let is_panic = [exception_class.to_le_bytes(), exception_class.to_be_bytes()].contains(b"MOZ\0RUST");
    _objc_class_for_boxing_foreign_exception.get().filter(|_| !is_panic)?(exception_class)
}

/// Hands `header` to a new instance of `class`, and returns an exception that carries that instead.
///
/// # Safety
/// `class` came from [`wrapper_class`] for `header`, which has reached its handler.
pub(super) unsafe fn wrap(class: &Class, header: *mut Header) -> *mut Header {
    // SAFETY: `<objc/hooks.h>` asks the hook for a class with this method.
    Flight::start(unsafe { send!(class, "exceptionWithForeignException:", header) })
}

/// Throwing a wrapper throws what it holds: a wrapper is known by its `rethrow` method, which does not return.
fn rethrow_if_wrapper(object: Option<&AnyObject>) {
    let has_rethrow = |object: &&AnyObject| find(class_of(object), sel!(rethrow)).is_some();
    if let Some(object) = _objc_class_for_boxing_foreign_exception.get().and(object).filter(has_rethrow) {
        // SAFETY: a program that sets the hook keeps this selector for its wrappers, where it takes nothing.
        unsafe { send!(object, "rethrow") }
    }
}

type UncaughtHandler = Option<unsafe extern "C-unwind" fn(*mut AnyObject)>;

/// An [`UncaughtHandler`], which programs may also assign directly.
#[unsafe(export_name = "_objc_unexpected_exception")]
static UNCAUGHT_HANDLER: AtomicPtr<()> = AtomicPtr::new(ptr::null_mut());

/// # Safety
/// `handler` is an [`UncaughtHandler`].
#[unsafe(no_mangle)]
unsafe extern "C" fn objc_setUncaughtExceptionHandler(handler: *mut ()) -> *mut () {
    // Pairs with the load in `abort_uncaught`, and with itself: a handler sees what was set up for it.
    UNCAUGHT_HANDLER.swap(handler, Ordering::AcqRel)
}

/// Calls the uncaught-exception handler of the exception's language, says what was thrown, and aborts. Nothing unwinds
/// out of here.
///
/// # Safety
/// `header` is a live exception.
unsafe extern "C" fn abort_uncaught(header: *mut Header) -> ! {
    // SAFETY: the exception keeps its object alive, and the hook is null or an `UncaughtHandler`. A C++ exception is
    // caught before `std::terminate`, as its own library would do, so that the handler can ask what it was.
    let object = unsafe {
        let Some(object) = Flight::object_in(header) else {
            if let Some(Library(functions)) = Library::that_threw(header) {
                (functions.begin_catch)(header);
                (functions.terminate)();
            }
            abort("nothing caught a panic, or an exception of another language")
        };
        // Acquire: pairs with the swap in `objc_setUncaughtExceptionHandler`.
        if let Some(handler) = mem::transmute::<*mut (), UncaughtHandler>(UNCAUGHT_HANDLER.load(Ordering::Acquire)) {
            handler(object);
        }
        object.as_ref()
    };
    let Some(object) = object else { abort("uncaught exception: nil") };
    // The class goes first, in case `description` fails.
    warn(format_args!("uncaught exception of class {}", class_of(object)));
    abort(crate::upcalls::describe(object).unwrap_or_else(|| object.to_string()))
}
