//! A thrown object on its way to a handler, and the C++ exception that may be wrapped around it.
//!
//! An Objective-C++ handler calls the C++ library's `__cxa_begin_catch`, which gives it an object only for that
//! library's own exceptions. So a flight that reaches such a handler is put inside a C++ exception, its *carrier*.

use std::arch::naked_asm;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::offset_of;
use std::ptr;

use objc_core::AnyObject;

use super::unwinder::*;
use crate::arc::{release, retain};

const CLASS: u64 = u64::from_be_bytes(*b"RUSTOBJC");

/// An exception of ours.
#[repr(C)]
pub(super) struct Flight {
    header: Header,
    /// Nil, or a reference that the flight owns.
    pub object: *mut AnyObject,
}

impl Flight {
    /// Retains `object` until the exception is deleted.
    pub fn start(object: Option<&AnyObject>) -> *mut Header {
        let header = Header { class: CLASS, cleanup: Some(Self::delete), private: [0; 2] };
        retain(object);
        Box::into_raw(Box::new(Flight { header, object: object.map_or(ptr::null_mut(), AnyObject::as_ptr) })).cast()
    }

    /// The flight that `header` starts or carries; `None` for an exception of another language.
    ///
    /// # Safety
    /// `header` is a live exception.
    pub unsafe fn of(header: *mut Header) -> Option<*mut Flight> {
        // SAFETY: a carrier keeps its flight alive, and only `start` writes this class.
        unsafe {
            let header = carried_by(header).unwrap_or(header);
            ((*header).class == CLASS).then(|| header.cast())
        }
    }

    /// What was thrown, which may be nil; `None` for an exception of another language.
    ///
    /// # Safety
    /// `header` is a live exception.
    pub unsafe fn object_in(header: *mut Header) -> Option<*mut AnyObject> {
        // SAFETY: the flight lives as long as the exception.
        unsafe { Self::of(header).map(|flight| (*flight).object) }
    }

    /// # Safety
    /// `header` came from [`Flight::start`], and is not used again.
    unsafe extern "C-unwind" fn delete(_: Reason, header: *mut Header) {
        // SAFETY: `start` boxed the flight and retained its object.
        unsafe { release(Box::from_raw(header.cast::<Flight>()).object.as_ref()) }
    }
}

/// Who wrote the C++ library that threw an exception.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Vendor {
    /// libstdc++.
    Gnu,
    /// libc++abi.
    Llvm,
}

impl Vendor {
    /// `None` unless this is the class of a C++ exception. Its low byte is 0 for one that was thrown, and 1 for one
    /// that `std::rethrow_exception` made to refer to another.
    pub fn of(exception_class: u64) -> Option<Self> {
        match &(exception_class & !1).to_be_bytes() {
            b"GNUCC++\0" => Some(Self::Gnu),
            b"CLNGC++\0" => Some(Self::Llvm),
            _ => None,
        }
    }

    /// How far into its `__cxa_exception` the unwinder's header is.
    pub fn header_offset(self) -> usize {
        offset_of!(CxxException, header) + if self == Self::Llvm { 2 * size_of::<usize>() } else { 0 }
    }
}

/// The end of `__cxa_exception`, on which both libraries agree. The thrown value follows it.
#[repr(C)]
pub(super) struct CxxException {
    thrown_type: *const TypeInfo,
    destructor: *const (),
    terminate_handlers: [usize; 2],
    next: *const (),
    /// How many running handlers have it; negated while it is being rethrown.
    pub handlers: c_int,
    cached_clause: c_int,
    cached_landing: [usize; 3],
    /// What `__cxa_begin_catch` returns.
    pub caught_value: *mut c_void,
    header: Header,
}

impl CxxException {
    pub fn around(header: *mut Header) -> *mut Self {
        header.wrapping_byte_sub(offset_of!(Self, header)).cast()
    }
}

/// The flight inside `header`, if that is a carrier.
///
/// # Safety
/// `header` is a live exception.
pub(super) unsafe fn carried_by(header: *mut Header) -> Option<*mut Header> {
    // SAFETY: only a C++ exception has more than its header read. One that refers to another keeps that one alive.
    unsafe {
        let words = CxxException::around(header).cast::<*mut Header>();
        let value = match Vendor::of((*header).class)? {
            _ if (*header).class & 1 == 0 => header.add(1),
            // The address of the other's value is in place of the type, or just before it.
            Vendor::Gnu => words.read(),
            Vendor::Llvm => words.sub(1).read(),
        };
        ptr::eq((*CxxException::around(value.sub(1))).thrown_type, &CARRIER_TYPE).then(|| *value.cast())
    }
}

/// A `std::type_info`: one that a clause of Objective-C++ names, or the type of a carrier.
#[repr(C)]
pub(super) struct TypeInfo {
    methods: &'static [Method; METHODS],
    name: *const c_char,
}

// SAFETY: the name is a string that is never written or freed.
unsafe impl Sync for TypeInfo {}

impl TypeInfo {
    const fn named(name: &'static CStr) -> Self {
        Self { methods: &VIRTUAL_TABLE.methods, name: name.as_ptr() }
    }

    /// The class that the clause names, or `@id`; `None` for a C++ type.
    pub fn class_name(&self) -> Option<&CStr> {
        // SAFETY: the compiler gives every type a name.
        ptr::eq(self.methods, &VIRTUAL_TABLE.methods).then(|| unsafe { CStr::from_ptr(self.name) })
    }
}

type Method = extern "C" fn() -> bool;
/// As many as either library's most derived kind of `type_info` has.
const METHODS: usize = 10;

#[repr(C)]
struct VirtualTable {
    offset_to_top: isize,
    dynamic_type: &'static TypeInfo,
    methods: [Method; METHODS],
}

/// A C++ library asks our types only whether they catch, or convert to, one of its own. They never do.
#[unsafe(export_name = "_ZTVN7gnustep7libobjc22__objc_class_type_infoE")]
static VIRTUAL_TABLE: VirtualTable = {
    extern "C" fn no() -> bool {
        false
    }
    VirtualTable { offset_to_top: 0, dynamic_type: &CARRIER_TYPE, methods: [no; _] }
};

#[unsafe(export_name = "__objc_id_type_info")]
static ANY_OBJECT: TypeInfo = TypeInfo::named(c"@id");

/// No C++ clause but `catch (...)` matches it. The name demangles as `objc::exception`.
pub(super) static CARRIER_TYPE: TypeInfo = TypeInfo::named(c"N4objc9exceptionE");

/// Claims flights and carriers, and resumes [`catching_frame`] as if its call had returned the header.
///
/// # Safety
/// Only the unwinder calls it, for that frame.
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
            set_register(frame, EXCEPTION_REGISTER, header.expose_provenance());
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

/// Returns `function(data)`, or the flight or carrier that left it. Other exceptions pass through.
///
/// # Safety
/// `function` may be called with `data`.
#[unsafe(naked)]
pub(super) unsafe extern "C-unwind" fn catching_frame(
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
