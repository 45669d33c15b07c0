//! Throwing and catching from Rust.

use std::ffi::c_void;
use std::{fmt, ptr};

use objc_core::{AnyObject, Id, ObjectType};

use super::cxx;
use super::flight::{Flight, catching_frame};
use super::throw::objc_exception_throw;
use super::unwinder::{_Unwind_DeleteException, Header};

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
    /// # Safety
    /// `body` points at a `&mut dyn FnMut()`.
    unsafe extern "C-unwind" fn run(body: *mut c_void) -> *mut Header {
        // SAFETY: `run_catching` passes the address of its own `body`, and waits for this call.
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
        Err(Exception(Flight::object_in(caught.0).and_then(|object| object.as_ref()).map(ObjectType::retain)))
    }
}
