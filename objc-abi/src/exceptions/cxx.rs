//! Finding the program's C++ library, libstdc++ or libc++abi, and keeping its books in order.
//!
//! We do not link to one, since most programs have none.

use std::arch::naked_asm;
use std::collections::BTreeMap;
use std::ffi::{CStr, c_int, c_uint, c_void};

use std::{mem, ptr};

use objc_core::__abi::Mutex;
use objc_core::AnyObject;

use super::flight::{CARRIER_TYPE, CxxException, Flight, TypeInfo, Vendor, carried_by, catching_frame};
use super::unwinder::{_Unwind_DeleteException, Header, Personality};
use crate::images;

/// `__cxa_eh_globals`, of which each thread has one.
#[repr(C)]
struct ThreadState {
    /// The start of a `__cxa_exception`, or where that would be for an exception of another language.
    innermost_caught: *mut u8,
    in_flight: c_uint,
}

/// Declares the functions that we need, once for the dynamic linker and once for `dlsym`.
macro_rules! functions {
    ($($field:ident: $type:ty = $symbol:literal,)*) => {
        #[derive(Clone, Copy)]
        #[repr(C)]
        pub(super) struct Functions {
            $(pub $field: $type,)*
        }

        const SYMBOLS: &[&str] = &[$(concat!($symbol, "\0")),*];

        /// The address of each symbol in the program, or null. A weak reference, unlike `dlsym`, also finds a library
        /// that the executable links statically.
        #[unsafe(naked)]
        extern "C" fn linked_addresses() -> &'static Addresses {
            naked_asm!(
                ".pushsection .data.rel.ro.objc_cxx, \"aw\"",
                ".balign 8",
                ".Lobjc_cxx_functions:",
                $(concat!(".weak ", $symbol, "\n.quad ", $symbol),)*
                ".popsection",
                #[cfg(target_arch = "x86_64")]
                "lea rax, [rip + .Lobjc_cxx_functions]",
                #[cfg(target_arch = "aarch64")]
                "adrp x0, .Lobjc_cxx_functions\n add x0, x0, :lo12:.Lobjc_cxx_functions",
                "ret",
            )
        }
    };
}

functions! {
    personality: Personality = "__gxx_personality_v0",
    thread_state: unsafe extern "C" fn() -> *mut c_void = "__cxa_get_globals",
    allocate: unsafe extern "C" fn(usize) -> *mut *mut Header = "__cxa_allocate_exception",
    throw: unsafe extern "C-unwind" fn(*mut *mut Header, &TypeInfo, Destructor) -> ! = "__cxa_throw",
    rethrow: unsafe extern "C-unwind" fn() -> ! = "__cxa_rethrow",
    begin_catch: unsafe extern "C" fn(*mut Header) -> *mut c_void = "__cxa_begin_catch",
    terminate: unsafe extern "C" fn() -> ! = "_ZSt9terminatev",
}

type Addresses = [*mut c_void; SYMBOLS.len()];
type Destructor = unsafe extern "C-unwind" fn(*mut *mut Header);

#[derive(Clone, Copy)]
pub(super) struct Library(pub Functions);

impl Library {
    /// The library that the code at `address` uses: the program's or, failing that, one that is private to a plug-in.
    pub fn used_by(address: usize) -> Option<Self> {
        static PRIVATE: Mutex<BTreeMap<usize, Library>> = Mutex::new(BTreeMap::new());
        // SAFETY: the linker found these by name.
        let linked = unsafe { Self::new(*linked_addresses()) };
        linked.or_else(|| PRIVATE.lock().get(&address).copied()).or_else(|| {
            let image = images::pin(address);
            let find = |index: usize| {
                let name = CStr::from_bytes_with_nul(SYMBOLS[index].as_bytes()).expect("it ends in NUL");
                // SAFETY: the handle is null, which means the program's scope, or an image that is never closed.
                let mut found =
                    [libc::RTLD_DEFAULT, image].into_iter().map(|scope| unsafe { libc::dlsym(scope, name.as_ptr()) });
                found.find(|address| !address.is_null()).unwrap_or_default()
            };
            // SAFETY: `dlsym` found these by name, and keeps loaded what it finds.
            let library = unsafe { Self::new(std::array::from_fn(find)) }?;
            PRIVATE.lock().insert(address, library);
            Some(library)
        })
    }

    /// # Safety
    /// Each address is null, or that of the symbol with its index in `SYMBOLS`.
    unsafe fn new(addresses: Addresses) -> Option<Self> {
        // SAFETY: none is null, and the C++ ABI gives each symbol the type of its field.
        addresses
            .iter()
            .all(|address| !address.is_null())
            .then(|| Self(unsafe { mem::transmute::<Addresses, Functions>(addresses) }))
    }

    /// The library that threw `header`, if that is a C++ exception.
    ///
    /// # Safety
    /// `header` is a live exception.
    pub unsafe fn that_threw(header: *mut Header) -> Option<Self> {
        // SAFETY: every exception has these fields.
        let (class, cleanup) = unsafe { ((*header).class, (*header).cleanup) };
        Vendor::of(class).and_then(|_| Self::used_by(cleanup? as usize))
    }

    fn state(self) -> *mut ThreadState {
        // SAFETY: the function has no preconditions.
        unsafe { (self.0.thread_state)() }.cast()
    }

    /// Readies a flight for a C++ handler. Returns the carrier, whose handler will get the thrown object.
    ///
    /// # Safety
    /// `header` is a flight or a carrier that has reached its handler.
    pub unsafe fn carry(self, header: *mut Header) -> *mut Header {
        /// # Safety
        /// `request` points at a library and a flight, which the carrier will own.
        unsafe extern "C-unwind" fn throw_carrier(request: *mut c_void) -> *mut Header {
            // SAFETY: the value comes from the library that throws it, and is what `delete_carried` expects.
            unsafe {
                let (library, flight) = *request.cast::<(Library, *mut Header)>();
                let value = (library.0.allocate)(size_of::<*mut Header>());
                value.write(flight);
                (library.0.throw)(value, &CARRIER_TYPE, delete_carried)
            }
        }

        /// # Safety
        /// `value` is that of a carrier that is being deleted.
        unsafe extern "C-unwind" fn delete_carried(value: *mut *mut Header) {
            // SAFETY: the carrier owned the flight.
            unsafe { _Unwind_DeleteException(*value) }
        }

        // SAFETY: a carrier is a C++ exception, and this thread is the one that is unwinding with it.
        unsafe {
            // A real throw, stopped at once, leaves the library to fill in its own private fields.
            let carrier = match carried_by(header) {
                Some(_) => header,
                None => catching_frame(ptr::from_mut(&mut (self, header)).cast(), throw_carrier),
            };
            (*CxxException::around(carrier)).caught_value = Flight::object_in(carrier).unwrap_or_default().cast();
            carrier
        }
    }

    /// Whether `header` is the exception of this thread's innermost running C++ handler.
    fn is_handling(self, header: *mut Header) -> bool {
        // SAFETY: the state is this thread's.
        let caught = unsafe { (*self.state()).innermost_caught };
        // No two exceptions are as close together as these offsets are.
        [Vendor::Gnu, Vendor::Llvm].iter().any(|vendor| caught.wrapping_add(vendor.header_offset()) == header.cast())
    }

    /// Clang ends a `@finally` by rethrowing behind the library's back, and then has it end the handler, which would
    /// delete the exception in mid-flight. This does the bookkeeping of `__cxa_rethrow`, and says whether it had to.
    ///
    /// # Safety
    /// This thread is unwinding with `header`.
    pub unsafe fn notice_rethrow(self, header: *mut Header) -> bool {
        let exception = CxxException::around(header);
        // SAFETY: the state is this thread's, and only a C++ exception has more than its header touched.
        unsafe {
            if !self.is_handling(header) {
                return false;
            } else if Vendor::of((*header).class).is_none() {
                (*self.state()).innermost_caught = ptr::null_mut();
            } else if (*exception).handlers > 0 {
                (*exception).handlers *= -1;
                (*self.state()).in_flight += 1;
            } else {
                return false;
            }
        }
        true
    }

    /// In Objective-C++, a bare `@throw;` throws whatever `@catch (...)` got, which for an exception of another
    /// language is no object. If `value` is that, this rethrows the exception.
    pub fn rethrow_if_caught_value(self, value: *mut AnyObject) {
        // SAFETY: the state is this thread's, and a caught exception lives until its handler ends. Only a C++ one has
        // more than its header read.
        unsafe {
            let caught = (*self.state()).innermost_caught;
            if caught.is_null() {
                return;
            }
            let header = caught.wrapping_add(self.vendor().header_offset()).cast::<Header>();
            let is_caught_value = match Vendor::of((*header).class) {
                Some(_) => carried_by(header).is_none() && (*CxxException::around(header)).caught_value == value.cast(),
                // libstdc++ gives the handler null, and libc++abi the end of the header.
                None => value.is_null() || value == header.add(1).cast(),
            };
            if is_caught_value {
                (self.0.rethrow)();
            }
        }
    }

    /// Has the library throw an exception, whose class says. Its symbols would not, where both libraries are loaded.
    fn vendor(self) -> Vendor {
        // SAFETY: the new carrier is ours alone, and is counted as in flight until here.
        unsafe {
            let probe = self.carry(Flight::start(None));
            let vendor = Vendor::of((*probe).class);
            (*self.state()).in_flight -= 1;
            _Unwind_DeleteException(probe);
            vendor.unwrap_or(Vendor::Gnu)
        }
    }
}

/// Keeps `std::uncaught_exceptions` right when we catch or rethrow a C++ exception.
///
/// # Safety
/// `header` is a live exception.
pub(super) unsafe fn count_in_flight(header: *mut Header, change: c_int) {
    // SAFETY: the exception is live, and the state is this thread's.
    unsafe {
        if let Some(state) = Library::that_threw(header).map(Library::state) {
            (*state).in_flight = (*state).in_flight.wrapping_add_signed(change);
        }
    }
}
