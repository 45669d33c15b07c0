//! Fresh function pointers that carry data.
//!
//! Memory is mapped in pairs of pages. The second is filled with copies of one stub and then sealed as code; each stub
//! finds its [`Slot`] exactly one page below itself. So no page is ever both writable and executable.

use std::collections::BTreeSet;
use std::ffi::c_void;
use std::sync::{Mutex, MutexGuard};
use std::{io, mem, ptr};

use objc_core::Imp;

use super::arch;
use crate::c::lock;

/// A stub puts the address of its slot in a scratch register and jumps to `entry`.
#[repr(C, align(32))]
pub(super) struct Slot {
    pub entry: Option<Imp>,
    pub context: *const c_void,
    /// Null unless the slot belongs to a live [`trampoline`].
    pub target: *const c_void,
}

/// An IMP which, called as `(self, _cmd, arguments…)`, jumps to `target(context, self, arguments…)`.
pub(crate) fn trampoline(context: *const c_void, target: *const c_void, returns_in_memory: bool) -> Imp {
    allocate(Slot { entry: Some(arch::shifting_entry(returns_in_memory)), context, target })
}

/// Makes a [`trampoline`] available for reuse. Returns false if `imp` is not a live one.
///
/// # Safety
/// Nothing is calling `imp`, and nothing will.
pub(crate) unsafe fn free_trampoline(imp: Imp) -> bool {
    let mut pages = pages();
    let Some(slot) = pages.live_slot(imp) else { return false };
    // SAFETY: the lock is held, and no stub is reading the slot.
    unsafe { slot.write(Slot { entry: None, context: ptr::null(), target: ptr::null() }) };
    pages.free.push(imp as usize);
    true
}

pub(super) fn allocate(slot: Slot) -> Imp {
    let mut pages = pages();
    let stub = loop {
        match pages.free.pop() {
            Some(stub) => break stub,
            None => pages.grow().unwrap_or_else(|error| panic!("cannot map executable memory for a method: {error}")),
        }
    };
    // SAFETY: a free slot has no reader, and its stub is executable code.
    unsafe {
        slot_of(stub).write(slot);
        mem::transmute::<*const (), Imp>(ptr::with_exposed_provenance(stub))
    }
}

struct Pages {
    /// The address of each page of stubs.
    code: BTreeSet<usize>,
    /// The addresses of the unused stubs.
    free: Vec<usize>,
}

fn pages() -> MutexGuard<'static, Pages> {
    static PAGES: Mutex<Pages> = Mutex::new(Pages { code: BTreeSet::new(), free: Vec::new() });
    lock(&PAGES)
}

impl Pages {
    fn live_slot(&self, imp: Imp) -> Option<*mut Slot> {
        let stub = imp as usize;
        let is_stub = stub.is_multiple_of(size_of::<Slot>()) && self.code.contains(&(stub - stub % page_size()));
        // SAFETY: every stub has a slot, which starts out zeroed.
        is_stub.then(|| slot_of(stub)).filter(|&slot| unsafe { !(*slot).target.is_null() })
    }

    fn grow(&mut self) -> io::Result<()> {
        use libc::{MAP_ANONYMOUS, MAP_FAILED, MAP_PRIVATE, PROT_EXEC, PROT_READ, PROT_WRITE};
        let page = page_size();
        // SAFETY: this touches only the two pages that it maps.
        let code = unsafe {
            let slots =
                libc::mmap(ptr::null_mut(), 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            if slots == MAP_FAILED {
                return Err(io::Error::last_os_error());
            }
            let code = slots.byte_add(page);
            arch::write_stubs(std::slice::from_raw_parts_mut(code.cast(), page));
            if libc::mprotect(code, page, PROT_READ | PROT_EXEC) != 0 {
                let error = io::Error::last_os_error();
                libc::munmap(slots, 2 * page);
                return Err(error);
            }
            code.expose_provenance()
        };
        self.code.insert(code);
        self.free.extend((code..code + page).step_by(size_of::<Slot>()));
        Ok(())
    }
}

fn slot_of(stub: usize) -> *mut Slot {
    ptr::with_exposed_provenance_mut(stub - page_size())
}

fn page_size() -> usize {
    // SAFETY: `sysconf` has no preconditions.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}
