//! Sharing frames with C++, as GCC's libstdc++ implements it.
//!
//! Objective-C++ handlers call the C++ library's `__cxa_begin_catch`, which gives them an object only for its own
//! exceptions. So a flight that reaches such a handler is put inside a C++ exception, its *carrier*.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::mem::{self, offset_of};
use std::ptr;
use std::sync::OnceLock;

use objc_core::AnyObject;

use super::unwinder::{_Unwind_DeleteException, Header, Personality};

/// The low byte is 0 for a thrown exception, and 1 for one that `std::rethrow_exception` made to refer to another.
const CLASS: u64 = u64::from_be_bytes(*b"GNUCC++\0");

/// `__cxa_exception`. The thrown value follows it.
#[repr(C)]
struct CxxException {
    thrown_type: *const c_void,
    destructor: *const (),
    terminate_handlers: [usize; 2],
    next: *mut CxxException,
    /// How many running handlers have it; negated while it is being rethrown.
    handlers: c_int,
    cached_clause: c_int,
    cached_landing: [usize; 3],
    /// What `__cxa_begin_catch` returns.
    caught_value: *mut c_void,
    header: Header,
}

impl CxxException {
    fn around(header: *mut Header) -> *mut Self {
        header.wrapping_byte_sub(offset_of!(Self, header)).cast()
    }
}

/// `__cxa_eh_globals`, of which each thread has one.
#[repr(C)]
struct ThreadState {
    innermost_caught: *mut CxxException,
    in_flight: c_uint,
}

type Destructor = unsafe extern "C-unwind" fn(*mut *mut Header);

pub(super) struct Library {
    pub personality: Personality,
    thread_state: unsafe extern "C" fn() -> *mut ThreadState,
    allocate: unsafe extern "C" fn(usize) -> *mut *mut Header,
    /// Returns the address of the exception's reference count.
    initialize: unsafe extern "C" fn(*mut *mut Header, usize, Destructor) -> *mut c_int,
    rethrow: unsafe extern "C-unwind" fn() -> !,
    /// The address of `typeid(void)`, which no clause but `catch (...)` matches.
    void_type: usize,
}

static LIBRARY: OnceLock<Library> = OnceLock::new();

impl Library {
    /// The process's C++ library, if it has one. We do not link to it, since most programs do not.
    pub fn find() -> Option<&'static Self> {
        // SAFETY: each symbol has the type that its field has.
        LIBRARY.get().or_else(|| unsafe {
            // This finds it even as the private dependency of a plug-in, and keeps it loaded. The null that means
            // failure is also `RTLD_DEFAULT`.
            let handle = libc::dlopen(c"libstdc++.so.6".as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD);
            let library = Library {
                personality: symbol(handle, c"__gxx_personality_v0")?,
                thread_state: symbol(handle, c"__cxa_get_globals")?,
                allocate: symbol(handle, c"__cxa_allocate_exception")?,
                initialize: symbol(handle, c"__cxa_init_primary_exception")?,
                rethrow: symbol(handle, c"__cxa_rethrow")?,
                void_type: symbol(handle, c"_ZTIv")?,
            };
            // LLVM's library has the same functions and another layout, but not this.
            symbol::<usize>(handle, c"_ZN9__gnu_cxx27__verbose_terminate_handlerEv")?;
            Some(LIBRARY.get_or_init(|| library))
        })
    }

    /// Readies a flight for a C++ handler, which will get `object`. Returns the carrier.
    ///
    /// # Safety
    /// `header` is a flight or a carrier that has reached its handler.
    pub unsafe fn carry(&self, header: *mut Header, object: *mut AnyObject) -> *mut Header {
        // SAFETY: the caller's promise; this does what `__cxa_throw` does before it unwinds.
        unsafe {
            let mut carrier = header;
            if carried_by(header).is_none() {
                let value = (self.allocate)(size_of::<*mut Header>());
                value.write(header);
                (self.initialize)(value, self.void_type, delete_carried).write(1);
                carrier = value.cast::<Header>().sub(1);
                count_in_flight(carrier, 1);
            }
            (*CxxException::around(carrier)).caught_value = object.cast();
            carrier
        }
    }

    /// Clang ends a `@finally` by rethrowing behind the C++ library's back, and then has it end the handler, which
    /// would delete the exception in mid-flight. This does the bookkeeping that `__cxa_rethrow` would have done.
    ///
    /// # Safety
    /// `header` is in flight.
    pub unsafe fn notice_rethrow(&self, header: *mut Header) {
        let exception = CxxException::around(header);
        // SAFETY: the caller's promise; only a C++ exception has its fields touched.
        unsafe {
            let state = (self.thread_state)();
            if (*state).innermost_caught != exception {
                return;
            }
            if !is_from_cxx(header) {
                (*state).innermost_caught = ptr::null_mut();
            } else if (*exception).handlers > 0 {
                (*exception).handlers *= -1;
                count_in_flight(header, 1);
            }
        }
    }
}

/// # Safety
/// `T` is the word-sized type of the symbol's address.
unsafe fn symbol<T>(handle: *mut c_void, name: &CStr) -> Option<T> {
    // SAFETY: the caller's promise.
    unsafe { ptr::NonNull::new(libc::dlsym(handle, name.as_ptr())).map(|address| mem::transmute_copy(&address)) }
}

unsafe extern "C-unwind" fn delete_carried(value: *mut *mut Header) {
    // SAFETY: the carrier owned the flight.
    unsafe { _Unwind_DeleteException(*value) }
}

/// # Safety
/// `header` is a live exception, here and below.
unsafe fn is_from_cxx(header: *mut Header) -> bool {
    // SAFETY: the caller's promise.
    unsafe { (*header).class & !1 == CLASS }
}

/// The flight inside `header`, if that is a carrier.
pub(super) unsafe fn carried_by(header: *mut Header) -> Option<*mut Header> {
    // SAFETY: the caller's promise; an exception that refers to another has the address of that one's value first.
    unsafe {
        let value = match (*header).class ^ CLASS {
            0 => header.add(1),
            1 => (*CxxException::around(header)).thrown_type.cast_mut().cast(),
            _ => return None,
        };
        let thrown_type = (*CxxException::around(value.sub(1))).thrown_type;
        // C++ itself cannot throw a `void`.
        (thrown_type.addr() == LIBRARY.get()?.void_type).then(|| *value.cast())
    }
}

/// Keeps `std::uncaught_exceptions` right when we catch or rethrow a C++ exception.
pub(super) unsafe fn count_in_flight(header: *mut Header, change: c_int) {
    // SAFETY: the caller's promise; the state is this thread's.
    unsafe {
        if let Some(library) = is_from_cxx(header).then(Library::find).flatten() {
            let state = (library.thread_state)();
            (*state).in_flight = (*state).in_flight.wrapping_add_signed(change);
        }
    }
}

/// In Objective-C++, a bare `@throw;` throws whatever `@catch (...)` got, which for a C++ exception is no object.
pub(super) fn rethrow_if_caught_value(value: *mut AnyObject) {
    let Some(library) = LIBRARY.get() else { return };
    // SAFETY: a caught exception is live, and only a C++ one has more than its header read.
    unsafe {
        let caught = (*(library.thread_state)()).innermost_caught;
        let header = caught.wrapping_byte_add(offset_of!(CxxException, header)).cast();
        if !caught.is_null()
            && is_from_cxx(header)
            && carried_by(header).is_none()
            && (*caught).caught_value == value.cast()
        {
            (library.rethrow)();
        }
    }
}

/// A `std::type_info`, as a clause of Objective-C++ names it.
#[repr(C)]
pub(super) struct TypeInfo {
    methods: &'static Option<Method>,
    name: *const c_char,
}

// SAFETY: the name is an immortal string.
unsafe impl Sync for TypeInfo {}

type Method = extern "C" fn() -> bool;

/// The C++ library asks our types only whether they catch its exceptions, and they never do.
#[unsafe(export_name = "_ZTVN7gnustep7libobjc22__objc_class_type_infoE")]
static VIRTUAL_TABLE: [Option<Method>; 8] = {
    extern "C" fn no() -> bool {
        false
    }
    [None, None, Some(no), Some(no), Some(no), Some(no), Some(no), Some(no)]
};

#[unsafe(export_name = "__objc_id_type_info")]
static ANY_OBJECT: TypeInfo = TypeInfo { methods: &VIRTUAL_TABLE[2], name: c"@id".as_ptr() };

impl TypeInfo {
    /// The class that the clause names, or `@id`; `None` for a C++ type.
    pub fn class_name(&self) -> Option<&CStr> {
        // SAFETY: every type has a name.
        ptr::eq(self.methods, &VIRTUAL_TABLE[2]).then(|| unsafe { CStr::from_ptr(self.name) })
    }
}
