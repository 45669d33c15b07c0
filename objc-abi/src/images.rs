//! What the runtime needs to know about the program's images.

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
