//! Throwing and catching from Rust.

use std::arch::naked_asm;
use std::ffi::{c_int, c_void};
use std::{fmt, ptr};

use objc_core::{AnyObject, Id, ObjectType};

use super::cxx;
use super::flight::{Flight, objc_exception_throw};
use super::unwinder::*;

/// An Objective-C exception that [`catch`] stopped.
#[derive(Clone, Debug)]
pub struct Exception(Option<Id<AnyObject>>);

impl Exception {
    /// What was thrown, or `None` for `@throw nil`.
    pub fn object(&self) -> Option<&AnyObject> {
        self.0.as_deref()
    }

    /// What was thrown, as an owning handle.
    pub fn into_object(self) -> Option<Id<AnyObject>> {
        self.0
    }

    /// Throws the same object again.
    pub fn rethrow(self) -> ! {
        // SAFETY: `self` keeps the object alive.
        unsafe { objc_exception_throw(self.object().map_or(ptr::null_mut(), AnyObject::as_ptr)) }
    }
}

/// Writes the thrown object's `description`.
impl fmt::Display for Exception {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(object) => object.fmt(f),
            None => f.pad("nil was thrown"),
        }
    }
}

impl std::error::Error for Exception {}

/// Throws `object`, as `@throw` does. Rust values are dropped on the way to the nearest [`catch`] or `@catch`.
///
/// The process aborts if there is none, or if the exception first meets `catch_unwind` or an `extern "C"` function.
///
/// # Panics
/// If the object is being deallocated.
#[track_caller]
pub fn throw(object: &AnyObject) -> ! {
    Exception(Some(object.retain())).rethrow()
}

/// Runs `body`, and stops any Objective-C exception that leaves it. Panics and C++ exceptions pass through.
///
/// ```
/// use objc_core::prelude::*;
///
/// let caught = objc::catch(|| objc::throw(&NSString::from_str("out of cheese"))).unwrap_err();
/// assert_eq!(caught.to_string(), "out of cheese");
/// assert_eq!(objc::catch(|| 6 * 7).unwrap(), 42);
/// ```
///
/// # Errors
/// The exception, if one was thrown.
pub fn catch<R>(body: impl FnOnce() -> R) -> Result<R, Exception> {
    let (mut body, mut result) = (Some(body), None);
    run_catching(&mut || result = body.take().map(|body| body()))?;
    Ok(result.expect("the body returned"))
}

fn run_catching(mut body: &mut dyn FnMut()) -> Result<(), Exception> {
    unsafe extern "C-unwind" fn run(body: *mut c_void) -> *mut Header {
        // SAFETY: this is the pointer made below.
        unsafe { (*body.cast::<&mut dyn FnMut()>())() };
        ptr::null_mut()
    }

    /// Deletes the exception even if its object turns out to be dying.
    struct Caught(*mut Header);

    impl Drop for Caught {
        fn drop(&mut self) {
            // SAFETY: the exception ended at our frame.
            unsafe { _Unwind_DeleteException(self.0) }
        }
    }

    // SAFETY: the frame returns null or a flight, whose object is nil or retained.
    unsafe {
        let header = catching_frame((&raw mut body).cast(), run);
        if header.is_null() {
            return Ok(());
        }
        cxx::count_in_flight(header, -1);
        let caught = Caught(header);
        Err(Exception(Flight::of(caught.0).and_then(|flight| flight.object.as_ref()).map(ObjectType::retain)))
    }
}

/// Claims our own exceptions, and resumes [`catching_frame`] as if its call had returned the header.
unsafe extern "C" fn personality(
    _: c_int,
    actions: Actions,
    _: u64,
    header: *mut Header,
    frame: *mut Context,
) -> Reason {
    // SAFETY: the unwinder passes a live exception and the frame.
    unsafe {
        if Flight::of(header).is_none() {
            CONTINUE_UNWIND
        } else if actions & SEARCH_PHASE != 0 {
            HANDLER_FOUND
        } else {
            _Unwind_SetGR(frame, EXCEPTION_REGISTER, header.expose_provenance());
            INSTALL_CONTEXT
        }
    }
}

#[cfg(target_arch = "x86_64")]
macro_rules! call_second_argument {
    () => {
        "push rax
        .cfi_def_cfa_offset 16
        call rsi
        pop rcx
        .cfi_def_cfa_offset 8
        ret"
    };
}

#[cfg(target_arch = "aarch64")]
macro_rules! call_second_argument {
    () => {
        "stp x29, x30, [sp, #-16]!
        .cfi_def_cfa_offset 16
        .cfi_offset x29, -16
        .cfi_offset x30, -8
        mov x29, sp
        blr x1
        ldp x29, x30, [sp], #16
        .cfi_def_cfa_offset 0
        .cfi_restore x29
        .cfi_restore x30
        ret"
    };
}

/// Returns `function(data)`, or the exception that left it.
#[unsafe(naked)]
unsafe extern "C-unwind" fn catching_frame(
    data: *mut c_void,
    function: unsafe extern "C-unwind" fn(*mut c_void) -> *mut Header,
) -> *mut Header {
    naked_asm!(
        // The unwind table is read-only, so it reaches the personality through a word that the loader can relocate.
        ".pushsection .data.rel.ro.objc_catch, \"aw\"",
        ".balign 8",
        ".Lobjc_catch_personality: .quad {personality}",
        ".popsection",
        ".cfi_startproc",
        ".cfi_personality 0x9b, .Lobjc_catch_personality",
        call_second_argument!(),
        ".cfi_endproc",
        personality = sym personality,
    )
}
