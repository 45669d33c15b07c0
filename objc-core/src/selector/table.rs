//! The selector table: an insert-only hash trie.
//!
//! Each record is also a node. A lookup spends bits of the hash to choose a link at each level until it meets the
//! name or an empty link; an insert is one compare-and-swap on that link. Nothing moves or resizes, so a thread
//! stopped mid-insert blocks nobody.

use std::alloc::{self, Layout};
use std::ffi::CStr;
use std::hash::BuildHasher;
use std::mem::offset_of;
use std::{ptr, slice};

use rustc_hash::FxBuildHasher;

use super::Family;
use crate::sync::{AtomicBool, AtomicPtr, Ordering};

const LINKS: usize = 4;
/// The method caches use the first 33 addresses of a record as keys.
const LEAST_SIZE: usize = if size_of::<Record>() > 33 { size_of::<Record>() } else { 33 };

/// One allocation holds a record, its name, and a NUL for C.
#[repr(C)]
pub(super) struct Record {
    /// This record's address. It is the first word so that clang's selector pairs can hold a copy in theirs.
    identity: *mut Record,
    links: [AtomicPtr<Record>; LINKS],
    hash: u32,
    length: u32,
    pub(super) family: Family,
    pub(super) defined: AtomicBool,
    name: [u8; 0],
}

// SAFETY: the pointer leads to the record itself and its name, which never change.
unsafe impl Sync for Record {}

impl Record {
    #[inline]
    pub(super) fn name(&self) -> &str {
        // SAFETY: `append` put this much text there, and `identity` covers the whole allocation.
        unsafe { str::from_utf8_unchecked(slice::from_raw_parts(self.text(), self.length as usize)) }
    }

    pub(super) fn c_name(&self) -> &CStr {
        // SAFETY: as in `name`, and a NUL follows.
        unsafe { CStr::from_ptr(self.text().cast()) }
    }

    #[inline]
    fn text(&self) -> *mut u8 {
        self.identity.wrapping_byte_add(offset_of!(Self, name)).cast()
    }
}

/// The record for `name` in the trie under `root`, whose length is a power of two. `None` unless the name is UTF-8,
/// which only a new one is tested for.
#[inline]
pub(super) fn intern<const ROOT_LINKS: usize>(
    root: &[AtomicPtr<Record>; ROOT_LINKS],
    name: &[u8],
) -> Option<&'static Record> {
    let hash = FxBuildHasher.hash_one(name);
    let mut link = &root[hash as usize % ROOT_LINKS];
    let mut path = hash.rotate_right(ROOT_LINKS.ilog2());
    loop {
        // Acquire: pairs with the release in `append`, so the record is seen whole.
        // SAFETY: a link is null or points at a record that is never freed.
        let record = match unsafe { link.load(Ordering::Acquire).as_ref() } {
            Some(record) => record,
            None => append(link, str::from_utf8(name).ok()?, hash as u32),
        };
        if record.hash == hash as u32 && record.name().as_bytes() == name {
            return Some(record);
        }
        link = &record.links[path as usize % LINKS];
        path = path.rotate_right(LINKS.ilog2());
    }
}

/// Fills an empty link and returns what it then holds: a new record, or that of a thread which came first.
#[cold]
fn append(link: &AtomicPtr<Record>, name: &str, hash: u32) -> &'static Record {
    let length = u32::try_from(name.len()).expect("a selector's name is shorter than 4 GiB");
    let size = (offset_of!(Record, name) + name.len() + 1).max(LEAST_SIZE);
    let layout = Layout::from_size_align(size, align_of::<Record>());
    let layout = layout.expect("a selector's name fits in memory");
    let (links, family, defined) = (Default::default(), Family::of(name), AtomicBool::new(false));
    // SAFETY: the layout has room for all that is written. `record` is ours alone until the exchange succeeds, and is
    // never freed after that; nor is a winner.
    unsafe {
        let record = alloc::alloc(layout).cast::<Record>();
        if record.is_null() {
            alloc::handle_alloc_error(layout);
        }
        record.write(Record { identity: record, links, hash, length, family, defined, name: [] });
        (*record).text().copy_from_nonoverlapping(name.as_ptr(), name.len());
        (*record).text().add(name.len()).write(0);
        // Release and acquire: pair with the load in `intern` and with a winner's exchange.
        match link.compare_exchange(ptr::null_mut(), record, Ordering::Release, Ordering::Acquire) {
            Ok(_) => &*record,
            Err(winner) => {
                alloc::dealloc(record.cast(), layout);
                &*winner
            }
        }
    }
}
