//! Tells the unwinder what an Objective-C frame does with an exception.

use std::cell::Cell;
use std::ffi::{CStr, c_int, c_void};
use std::{iter, ptr};

use objc_core::__abi::class_of;
use objc_core::{Class, sel};

use super::cxx::{self, Library};
use super::flight::{Flight, TypeInfo, carried_by};
use super::lsda::{self, Landing, Unreadable};
use super::throw::{LAST_LIBRARY, raise_or_abort, wrap, wrapper_class};
use super::unwinder::*;
use crate::arc::{autorelease, retain};
use crate::c::{Hook, MaybeClass, Object, Text};
use crate::failure::abort;
use crate::send::{find, send};

/// Objective-C frames, whose caught types are the names of classes.
///
/// # Safety
/// Only the unwinder calls it, for such a frame.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn __gnustep_objc_personality_v0(
    _version: c_int,
    actions: Actions,
    exception_class: u64,
    header: *mut Header,
    context: *mut Context,
) -> Reason {
    // SAFETY: the unwinder passes a live exception, which keeps its object, and a frame whose caught types are strings.
    unsafe {
        take_over_search(actions, header, false);
        let object = Flight::object_in(header);
        let wrapper = if object.is_none() { wrapper_class(exception_class) } else { None };
        let thrown = object.map(|object| object.as_ref().and_then(class_of)).or(wrapper.map(Some));
        let catches = |name: *const _| thrown.is_some_and(|class| clause_catches(CStr::from_ptr(name), class));
        decide(actions, context, find_landing(context, |name| name.is_null() || catches(name.cast())), |landing| {
            match wrapper {
                Some(class) if !landing.caught_type.is_null() => wrap(class, header),
                _ => header,
            }
        })
    }
}

/// Objective-C++ frames, whose caught types are C++'s. The C++ library deals with all but our own exceptions.
///
/// # Safety
/// Only the unwinder calls it, for such a frame.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn __gnustep_objcxx_personality_v0(
    version: c_int,
    actions: Actions,
    exception_class: u64,
    header: *mut Header,
    context: *mut Context,
) -> Reason {
    // SAFETY: the unwinder passes a live exception, which keeps its object, and a frame whose caught types are
    // `std::type_info`s.
    unsafe {
        let library = Library::used_by(_Unwind_GetRegionStart(context));
        take_over_search(actions, header, library.is_some_and(|library| library.notice_rethrow(header)));
        let object = Flight::object_in(header);
        if let (None, Some(library)) = (object, library) {
            LAST_LIBRARY.set(Some(library));
            return (library.0.personality)(version, actions, exception_class, header, context);
        }
        // A program whose frames only clean up may have linked none of the library's exception support.
        let require_library = || {
            library.unwrap_or_else(|| {
                abort("a handler in Objective-C++ needs the C++ library's `__cxa_` symbols, which the link has hidden")
            })
        };
        let catches = |caught: *const c_void| {
            let Some(object) = object else {
                require_library();
                return false;
            };
            let name = (*caught.cast::<TypeInfo>()).class_name();
            name.is_some_and(|name| clause_catches(name, object.as_ref().and_then(class_of)))
        };
        decide(actions, context, find_landing(context, |caught| caught.is_null() || catches(caught)), |landing| {
            if landing.clause == 0 { header } else { require_library().carry(header) }
        })
    }
}

type Matcher = extern "C-unwind" fn(MaybeClass, Object) -> c_int;

static MATCHER: Hook<Matcher> = Hook::unset();

/// Sets the function that says whether a clause for a class, or for Nil, catches an object in code for GCC's runtime.
#[unsafe(no_mangle)]
extern "C" fn objc_setExceptionMatcher(matcher: Option<Matcher>) -> Matcher {
    extern "C-unwind" fn is_kind_of(class: MaybeClass, object: Object) -> c_int {
        class.is_none_or(|class| object.is_some_and(|object| object.is_kind_of(class))).into()
    }
    MATCHER.replace(matcher).unwrap_or(is_kind_of)
}

/// Frames compiled for GCC's runtime, whose caught types are the names of classes. They catch only objects. A handler
/// there is given the object itself, and never says when it is done.
///
/// # Safety
/// Only the unwinder calls it, for such a frame.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn __gnu_objc_personality_v0(
    _version: c_int,
    actions: Actions,
    _exception_class: u64,
    header: *mut Header,
    context: *mut Context,
) -> Reason {
    // SAFETY: the unwinder passes a live exception, which keeps its object, and a frame whose caught types are strings.
    // An exception that reaches a handler has no other use.
    unsafe {
        let thrown = Flight::object_in(header).map(|object| object.as_ref());
        let catches = |name: *const c_void| {
            let name = Text::from_ptr(name.cast());
            thrown.is_some_and(|object| match MATCHER.get() {
                Some(matcher) => match name.to_str().map(|name| Class::named(&name)).transpose() {
                    Ok(class) => matcher(class, object) != 0,
                    Err(_) => false,
                },
                None => name.get().is_none_or(|name| clause_catches(name, object.and_then(class_of))),
            })
        };
        decide(actions, context, find_landing(context, catches), |landing| match thrown {
            Some(object) if landing.clause != 0 => {
                outlive_flight(object);
                cxx::count_in_flight(header, -1);
                _Unwind_DeleteException(header);
                object.map_or(ptr::null_mut(), |object| object.as_ptr().cast())
            }
            _ => header,
        })
    }
}

/// Has a pool keep the object, if only its flight does.
fn outlive_flight(object: Object) {
    let Some(object) = object else { return };
    let count = object.retain_count().or_else(|| {
        // SAFETY: `retainCount` takes nothing and returns a word.
        find(object.isa(), sel!(retainCount)).map(|_| unsafe { send!(object, "retainCount") })
    });
    if count == Some(1) {
        autorelease(retain(Some(object)));
    }
}

/// Starts the search for a handler again from here, if whoever started it would mishandle finding none.
///
/// That is so of a `@finally` in Objective-C++, which would run off its end, and of C++ code that rethrows a carrier,
/// which would not call Objective-C's handler for uncaught exceptions. A search changes nothing and holds no lock, so
/// the first one can be abandoned.
///
/// # Safety
/// The unwinder has called the personality for `header` with these `actions`.
unsafe fn take_over_search(actions: Actions, header: *mut Header, is_from_finally: bool) {
    thread_local! {
        /// The exception that this function has raised, until its search is over.
        static SEARCHING: Cell<*mut Header> = const { Cell::new(ptr::null_mut()) };
    }
    // SAFETY: this thread is unwinding with the exception, so it is live.
    unsafe {
        if actions & SEARCH_PHASE == 0 {
            SEARCHING.set(ptr::null_mut());
        } else if (is_from_finally || carried_by(header).is_some()) && SEARCHING.replace(header) != header {
            raise_or_abort(header);
        }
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
    // SAFETY: the data area and the region's start both come from this frame, so they belong to one function.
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
            // SAFETY: the frame is being unwound, and its own table says that a landing pad is at this address.
            unsafe {
                set_register(context, EXCEPTION_REGISTER, arrive(&landing).expose_provenance());
                set_register(context, CLAUSE_REGISTER, landing.clause);
                _Unwind_SetIP(context, landing.address);
            }
            INSTALL_CONTEXT
        }
        Ok(Some(landing)) if landing.clause != 0 => HANDLER_FOUND,
        Ok(_) => CONTINUE_UNWIND,
    }
}
