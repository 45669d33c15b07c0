//! The system unwinder's interface, as the Itanium C++ ABI defines it.

use std::ffi::{c_int, c_void};
use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering};

/// `_Unwind_Exception`: the part of an exception that every language shares.
#[repr(C, align(16))]
pub(super) struct Header {
    /// Names the runtime that threw it.
    pub class: u64,
    pub cleanup: Option<unsafe extern "C-unwind" fn(Reason, *mut Header)>,
    pub private: [usize; 2],
}

/// The frame being unwound.
#[repr(C)]
pub(super) struct Context([u8; 0]);

pub(super) type Reason = c_int;
pub(super) const FATAL_PHASE1_ERROR: Reason = 3;
pub(super) const HANDLER_FOUND: Reason = 6;
pub(super) const INSTALL_CONTEXT: Reason = 7;
pub(super) const CONTINUE_UNWIND: Reason = 8;

pub(super) type Actions = c_int;
/// The first pass, which looks for a handler and changes nothing.
pub(super) const SEARCH_PHASE: Actions = 1;

pub(super) type Personality = unsafe extern "C" fn(c_int, Actions, u64, *mut Header, *mut Context) -> Reason;

/// The registers in which a landing pad gets the exception and the number of the clause that matched.
pub(super) const EXCEPTION_REGISTER: c_int = 0;
pub(super) const CLAUSE_REGISTER: c_int = 1;

unsafe extern "C-unwind" {
    /// Returns only if nothing catches the exception, and then not always with a meaningful value.
    pub(super) fn _Unwind_RaiseException(header: *mut Header) -> Reason;
    pub(super) fn _Unwind_Resume_or_Rethrow(header: *mut Header) -> Reason;
    pub(super) fn _Unwind_DeleteException(header: *mut Header);
}

unsafe extern "C" {
    pub(super) fn _Unwind_GetLanguageSpecificData(context: *mut Context) -> *const u8;
    pub(super) fn _Unwind_GetRegionStart(context: *mut Context) -> usize;
    pub(super) fn _Unwind_GetIPInfo(context: *mut Context, is_before_instruction: &mut c_int) -> usize;
    pub(super) fn _Unwind_SetIP(context: *mut Context, address: usize);
    fn _Unwind_SetGR(context: *mut Context, register: c_int, value: usize);
    fn _Unwind_Backtrace(visit: extern "C" fn(*mut Context, *mut c_void) -> Reason, data: *mut c_void) -> Reason;
}

/// Sets a register for the landing pad of `context`.
///
/// # Safety
/// `context` is the frame being unwound.
pub(super) unsafe fn set_register(context: *mut Context, register: c_int, value: usize) {
    // With `-static-libgcc`, the program throws through an unwinder of its own. GCC's shared one, which we call, aborts
    // here unless it has learnt the sizes of the registers by starting a walk of the stack.
    static HAS_WALKED: AtomicBool = AtomicBool::new(false);
    extern "C" fn stop(_: *mut Context, _: *mut c_void) -> Reason {
        FATAL_PHASE1_ERROR
    }
    // SAFETY: the walk only reads this thread's stack, and the frame is live until its personality returns.
    unsafe {
        // Acquire and release pair with each other, so that those sizes are seen.
        if !HAS_WALKED.load(Ordering::Acquire) {
            _Unwind_Backtrace(stop, ptr::null_mut());
            HAS_WALKED.store(true, Ordering::Release);
        }
        _Unwind_SetGR(context, register, value);
    }
}
