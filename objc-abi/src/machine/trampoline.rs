//! Fresh function pointers that carry data.
//!
//! Memory is mapped in pairs of pages. The second is filled with copies of one stub and then sealed as code; each stub
//! finds its [`Slot`] exactly one page below itself. So no page is ever both writable and executable.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::fs::File;
use std::io::Write;
use std::ops::Range;
use std::os::fd::{AsRawFd, FromRawFd};

use std::{io, mem, ptr};

use objc_core::__abi::{Mutex, MutexGuard};
use objc_core::Imp;

use super::arch;

/// A stub puts the address of its slot in a scratch register and jumps to `entry`.
#[repr(C, align(32))]
pub(super) struct Slot {
    pub entry: Option<Imp>,
    pub context: *const c_void,
    /// Null unless the slot belongs to a [`trampoline`] or a fork.
    pub target: *const c_void,
}

/// An IMP which, called as `(self, _cmd, arguments…)`, jumps to `target(context, self, arguments…)`.
pub(crate) fn trampoline(context: *const c_void, target: *const c_void, returns_in_memory: bool) -> Imp {
    allocate(Slot { entry: Some(arch::shifting_entry(returns_in_memory)), context, target })
}

#[repr(C)]
pub(super) struct Fork {
    pub start: usize,
    pub end: usize,
    pub inside: Imp,
}

/// An IMP that is `inside` if the address of its `_cmd` is among `selectors`, and otherwise `outside`.
pub(crate) fn fork_by_selector(selectors: Range<usize>, inside: Imp, outside: Imp) -> Imp {
    let fork = Box::into_raw(Box::new(Fork { start: selectors.start, end: selectors.end, inside }));
    allocate(Slot { entry: Some(arch::fork), context: fork.cast(), target: outside as *const c_void })
}

/// Makes a [`trampoline`] available for reuse. Returns false if `imp` is no stub in use.
///
/// # Safety
/// Nothing is calling `imp`, and nothing will.
pub(crate) unsafe fn free_trampoline(imp: Imp) -> bool {
    let mut pages = pages();
    if pages.contexts.remove(&(imp as usize)).is_none() {
        return false;
    }
    // SAFETY: the lock is held, and no stub is reading the slot.
    unsafe { slot_of(imp as usize).write(Slot { entry: None, context: ptr::null(), target: ptr::null() }) };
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
    pages.contexts.insert(stub, slot.context.expose_provenance());
    // SAFETY: a free slot has no reader, and its stub is executable code.
    unsafe {
        slot_of(stub).write(slot);
        mem::transmute::<*const (), Imp>(ptr::with_exposed_provenance(stub))
    }
}

struct Pages {
    /// The context of each stub in use. A leak checker does not look for it in the slot.
    contexts: BTreeMap<usize, usize>,
    /// The addresses of the unused stubs.
    free: Vec<usize>,
}

fn pages() -> MutexGuard<'static, Pages> {
    static PAGES: Mutex<Pages> = Mutex::new(Pages { contexts: BTreeMap::new(), free: Vec::new() });
    PAGES.lock()
}

impl Pages {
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
            if libc::mprotect(code, page, PROT_READ | PROT_EXEC) != 0
                && let Err(error) = map_from_file(code, page)
            {
                libc::munmap(slots, 2 * page);
                return Err(error);
            }
            code.expose_provenance()
        };

        self.free.extend((code..code + page).step_by(size_of::<Slot>()));
        Ok(())
    }
}

/// Replaces a page with an executable copy. A hardened process may not make memory executable, but may map a file so.
///
/// # Safety
/// `code` is a mapped page of `size` bytes that nothing else uses.
unsafe fn map_from_file(code: *mut c_void, size: usize) -> io::Result<()> {
    // SAFETY: the descriptor is new, and the page is the caller's to read and to replace.
    unsafe {
        let descriptor = libc::memfd_create(c"objc-trampolines".as_ptr(), libc::MFD_CLOEXEC);
        let mut file =
            if descriptor < 0 { Err(io::Error::last_os_error()) } else { Ok(File::from_raw_fd(descriptor)) }?;
        file.write_all(std::slice::from_raw_parts(code.cast(), size))?;
        let (protection, flags) = (libc::PROT_READ | libc::PROT_EXEC, libc::MAP_PRIVATE | libc::MAP_FIXED);
        if libc::mmap(code, size, protection, flags, file.as_raw_fd(), 0) == code {
            Ok(())
        } else {
            Err(io::Error::last_os_error())
        }
    }
}

fn slot_of(stub: usize) -> *mut Slot {
    ptr::with_exposed_provenance_mut(stub - page_size())
}

fn page_size() -> usize {
    // SAFETY: `sysconf` has no preconditions.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}
