//! Tells the unwinder what a compiled frame does with an exception.

use std::ffi::{CStr, c_int, c_void};
use std::iter;

use objc_core::__abi::class_of;
use objc_core::Class;

use super::boxing;
use super::cxx::{Library, TypeInfo};
use super::flight::Flight;
use super::lsda::{self, Landing, Unreadable};
use super::unwinder::*;
use crate::failure::abort;

#[unsafe(no_mangle)]
unsafe extern "C" fn __gnustep_objc_personality_v0(
    _version: c_int,
    actions: Actions,
    exception_class: u64,
    header: *mut Header,
    context: *mut Context,
) -> Reason {
    // SAFETY: the unwinder passes a live exception and a frame of compiled Objective-C, whose caught types are names.
    unsafe {
        let flight = Flight::of(header);
        let box_class = if flight.is_none() { boxing::box_class(exception_class) } else { None };
        let thrown = flight.map(|flight| flight.object.as_ref().and_then(class_of)).or(box_class.map(Some));
        let catches = |name: *const _| thrown.is_some_and(|class| clause_catches(CStr::from_ptr(name), class));
        decide(actions, context, find_landing(context, |name| catches(name.cast())), |landing| match box_class {
            Some(class) if !landing.caught_type.is_null() => boxing::wrap(class, header),
            _ => header,
        })
    }
}

/// Objective-C++ frames, whose caught types are C++'s. The C++ library deals with all but our own exceptions.
#[unsafe(no_mangle)]
unsafe extern "C" fn __gnustep_objcxx_personality_v0(
    version: c_int,
    actions: Actions,
    exception_class: u64,
    header: *mut Header,
    context: *mut Context,
) -> Reason {
    let Some(library) = Library::find() else {
        abort("exceptions in Objective-C++ need libstdc++, linked dynamically")
    };
    // SAFETY: the unwinder passes a live exception and a frame of compiled Objective-C++.
    unsafe {
        library.notice_rethrow(header);
        let Some(&mut Flight { object, .. }) = Flight::of(header) else {
            return (library.personality)(version, actions, exception_class, header, context);
        };
        let thrown = object.as_ref().and_then(class_of);
        let catches = |caught: &TypeInfo| caught.class_name().is_some_and(|name| clause_catches(name, thrown));
        decide(actions, context, find_landing(context, |caught| catches(&*caught.cast())), |landing| {
            if landing.clause == 0 { header } else { library.carry(header, object) }
        })
    }
}

/// Whether a clause that names a class, or `@id`, catches an instance of `thrown`, which is `None` for nil.
fn clause_catches(name: &CStr, thrown: Option<&'static Class>) -> bool {
    name == c"@id"
        || iter::successors(thrown, |class| class.superclass())
            .any(|class| !class.is_metaclass() && class.name().as_bytes() == name.to_bytes())
}

/// # Safety
/// `context` is the frame being unwound.
unsafe fn find_landing(
    context: *mut Context,
    catches: impl Fn(*const c_void) -> bool,
) -> Result<Option<Landing>, Unreadable> {
    // SAFETY: the caller's promise.
    unsafe {
        let area = _Unwind_GetLanguageSpecificData(context);
        if area.is_null() {
            return Ok(None);
        }
        // A return address may already belong to the next call site.
        let mut is_exact = 0;
        let address = _Unwind_GetIPInfo(context, &mut is_exact) - usize::from(is_exact == 0);
        lsda::find_landing(area, _Unwind_GetRegionStart(context), address, catches)
    }
}

/// Answers the unwinder. On the second pass this aims the frame at its landing, with the header that `arrive` gives.
///
/// # Safety
/// `landing` was found for `context`.
unsafe fn decide(
    actions: Actions,
    context: *mut Context,
    landing: Result<Option<Landing>, Unreadable>,
    arrive: impl FnOnce(&Landing) -> *mut Header,
) -> Reason {
    match landing {
        Err(Unreadable) => FATAL_PHASE1_ERROR,
        Ok(Some(landing)) if actions & SEARCH_PHASE == 0 => {
            // SAFETY: the caller's promise.
            unsafe {
                _Unwind_SetGR(context, EXCEPTION_REGISTER, arrive(&landing).expose_provenance());
                _Unwind_SetGR(context, CLAUSE_REGISTER, landing.clause);
                _Unwind_SetIP(context, landing.address);
            }
            INSTALL_CONTEXT
        }
        Ok(Some(landing)) if landing.clause != 0 => HANDLER_FOUND,
        Ok(_) => CONTINUE_UNWIND,
    }
}
