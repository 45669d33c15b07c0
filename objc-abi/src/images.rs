//! What the runtime needs to know about the program's images.

use std::ffi::{c_int, c_void};
use std::iter;
use std::ops::Range;
use std::sync::OnceLock;

pub(crate) use objc_core::__abi::pin;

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

/// The image and the symbol that hold `address`; null for what it has not.
pub(crate) fn image_at(address: usize) -> libc::Dl_info {
    // SAFETY: zeros are a valid `Dl_info`, and `dladdr` takes any address.
    unsafe {
        let mut found = std::mem::zeroed();
        libc::dladdr(std::ptr::without_provenance(address), &raw mut found);
        found
    }
}

/// The part of a loaded image that holds `address`; empty if none does. Unlike [`image_at`], it searches no symbols.
pub(crate) fn segment_around(address: usize) -> Range<usize> {
    locate(address).segment
}

pub(crate) fn are_in_one_image(first: usize, second: usize) -> bool {
    locate(first).image.is_some_and(|image| Some(image) == locate(second).image)
}

/// Whether `address` is in the executable, and not in a shared library.
pub(crate) fn is_in_program(address: usize) -> bool {
    // SAFETY: it has no preconditions.
    let program_headers = unsafe { libc::getauxval(libc::AT_PHDR) } as usize;
    locate(address).image == Some(program_headers)
}

struct Location {
    /// The address of its program headers.
    image: Option<usize>,
    segment: Range<usize>,
}

fn locate(address: usize) -> Location {
    /// # Safety
    /// `dl_iterate_phdr` calls it, with a location whose segment is empty and starts at the address.
    unsafe extern "C" fn visit(image: *mut libc::dl_phdr_info, _: usize, found: *mut c_void) -> c_int {
        // SAFETY: the image has so many headers, and the location is `locate`'s.
        let (base, headers, found) = unsafe {
            let headers = std::slice::from_raw_parts((*image).dlpi_phdr, (*image).dlpi_phnum.into());
            ((*image).dlpi_addr, headers, &mut *found.cast::<Location>())
        };
        let mut segments = headers.iter().filter(|header| header.p_type == libc::PT_LOAD).map(|header| {
            let start = base.wrapping_add(header.p_vaddr) as usize;
            start..start + header.p_memsz as usize
        });
        let segment = segments.find(|segment| segment.contains(&found.segment.start));
        segment.map(|segment| *found = Location { image: Some(headers.as_ptr().addr()), segment }).is_some().into()
    }
    let mut found = Location { image: None, segment: address..address };
    // SAFETY: `visit` takes this location.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut found).cast()) };
    found
}

/// The size of the exported symbol at `address`.
#[cfg(target_env = "gnu")]
pub(crate) fn symbol_size(address: usize) -> Option<usize> {
    const SYMBOL_ENTRY: c_int = 1;
    // SAFETY: `dladdr1` takes any address, and with this flag writes null or the address of a symbol's entry.
    unsafe {
        let (mut found, mut entry) = (std::mem::zeroed(), std::ptr::null_mut());
        libc::dladdr1(std::ptr::without_provenance(address), &raw mut found, &raw mut entry, SYMBOL_ENTRY);
        entry.cast::<libc::Elf64_Sym>().as_ref().map(|entry| entry.st_size as usize)
    }
}

/// Only glibc can tell.
#[cfg(not(target_env = "gnu"))]
pub(crate) fn symbol_size(_address: usize) -> Option<usize> {
    None
}
