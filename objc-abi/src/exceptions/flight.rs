//! A thrown object on its way to a handler.

use std::sync::atomic::{AtomicPtr, Ordering};
use std::{mem, ptr};

use objc_core::AnyObject;

use super::unwinder::{_Unwind_RaiseException, Header, Reason};
use super::{boxing, caught, cxx};
use crate::arc::{release, retain};
use crate::failure::{abort, warn};
use crate::send::class_of;

const CLASS: u64 = u64::from_be_bytes(*b"RUSTOBJC");

#[repr(C)]
pub(super) struct Flight {
    header: Header,
    /// Nil, or a reference that the flight owns.
    pub object: *mut AnyObject,
}

impl Flight {
    /// Retains `object` until the exception is deleted.
    ///
    /// # Safety
    /// `object` is nil or live.
    pub unsafe fn start(object: *mut AnyObject) -> *mut Header {
        let header = Header { class: CLASS, cleanup: Some(Self::delete), private: [0; 2] };
        // SAFETY: the caller's promise.
        retain(unsafe { object.as_ref() });
        Box::into_raw(Box::new(Flight { header, object })).cast()
    }

    /// The flight that `header` starts or carries, unless the exception is foreign.
    ///
    /// # Safety
    /// `header` is a live exception, which nothing else uses during `'a`.
    pub unsafe fn of<'a>(header: *mut Header) -> Option<&'a mut Flight> {
        // SAFETY: the caller's promise; only `start` writes this class.
        unsafe {
            let header = cxx::carried_by(header).unwrap_or(header);
            ((*header).class == CLASS).then(|| &mut *header.cast())
        }
    }

    unsafe extern "C-unwind" fn delete(_: Reason, header: *mut Header) {
        // SAFETY: an exception is deleted once, and this one came from `start`.
        unsafe { release(Box::from_raw(header.cast::<Flight>()).object.as_ref()) }
    }
}

/// `@throw`.
#[unsafe(no_mangle)]
pub(super) unsafe extern "C-unwind" fn objc_exception_throw(object: *mut AnyObject) -> ! {
    // SAFETY: compiled code throws nil, a live object, or what `objc_begin_catch` gave it.
    unsafe {
        if caught::is_being_handled(object.cast()) {
            caught::objc_exception_rethrow(object.cast());
        }
        cxx::rethrow_if_caught_value(object);
        boxing::rethrow_if_box(object.as_ref());
        let header = Flight::start(object);
        _Unwind_RaiseException(header);
        abort_uncaught(header)
    }
}

type UncaughtHandler = Option<unsafe extern "C-unwind" fn(*mut AnyObject)>;

/// An [`UncaughtHandler`], which programs may also assign directly.
#[unsafe(export_name = "_objc_unexpected_exception")]
static UNCAUGHT_HANDLER: AtomicPtr<()> = AtomicPtr::new(ptr::null_mut());

#[unsafe(no_mangle)]
extern "C" fn objc_setUncaughtExceptionHandler(handler: *mut ()) -> *mut () {
    // Pairs with the load in `abort_uncaught`, and with itself: a handler sees what was set up for it.
    UNCAUGHT_HANDLER.swap(handler, Ordering::AcqRel)
}

/// Calls the uncaught-exception handler, says what was thrown, and aborts. Nothing unwinds out of here.
///
/// # Safety
/// `header` is a live exception.
pub(super) unsafe extern "C" fn abort_uncaught(header: *mut Header) -> ! {
    // SAFETY: the caller's promise.
    let Some(&mut Flight { object, .. }) = (unsafe { Flight::of(header) }) else {
        abort("nothing caught a panic, or an exception of another language")
    };
    // Acquire: pairs with the swap in `objc_setUncaughtExceptionHandler`.
    // SAFETY: the hook is null or such a function, and the flight keeps the object.
    let object = unsafe {
        if let Some(handler) = mem::transmute::<*mut (), UncaughtHandler>(UNCAUGHT_HANDLER.load(Ordering::Acquire)) {
            handler(object);
        }
        object.as_ref()
    };
    let Some(object) = object else { abort("uncaught exception: nil") };
    // The class goes first, in case `description` fails.
    warn(format_args!("uncaught exception of class {}", class_of(object)));
    abort(object.to_string())
}
