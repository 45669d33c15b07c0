//! What the runtime needs to know about the program's images.

use std::ffi::c_void;
use std::ops::Range;
use std::sync::OnceLock;
use std::{iter, mem, ptr};

/// Keeps the image that holds `address` loaded for good, since the runtime points into it. Returns its handle, which is
/// null for the executable.
pub(crate) fn pin(address: usize) -> *mut c_void {
    // SAFETY: zeros are a valid `Dl_info`, `dladdr` takes any address, and it gives null or the path of a loaded image.
    unsafe {
        let mut found: libc::Dl_info = mem::zeroed();
        if libc::dladdr(ptr::without_provenance(address), &raw mut found) == 0 {
            return ptr::null_mut();
        }
        let handle = libc::dlopen(found.dli_fname, libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE);
        // The executable cannot be opened by its path, which is no error of the program's.
        libc::dlerror();
        handle
    }
}

/// The memory that holds typed selectors, in a list that only grows and is read without a lock.
struct SelectorRanges(OnceLock<(Range<usize>, Box<SelectorRanges>)>);

static SELECTORS: SelectorRanges = SelectorRanges(OnceLock::new());

/// Notes memory in which each pair of words is a registered typed selector, or is zero. It is never freed.
pub(crate) fn note_selectors(addresses: Range<usize>) {
    let (mut list, mut entry) = (&SELECTORS, (addresses, Box::new(SelectorRanges(OnceLock::new()))));
    while let Err(refused) = list.0.set(entry) {
        (list, entry) = (&list.0.wait().1, refused);
    }
}

/// Whether `address` is that of a pair of words in such memory.
#[inline]
pub(crate) fn holds_selector(address: usize) -> bool {
    let mut ranges = iter::successors(SELECTORS.0.get(), |(_, rest)| rest.0.get());
    ranges.any(|(range, _)| range.contains(&address) && (address - range.start).is_multiple_of(size_of::<[usize; 2]>()))
}
