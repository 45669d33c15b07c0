//! The selector table: an insert-only hash trie.
//!
//! Each record is also a node. A lookup spends bits of the hash to choose a link at each level until it meets the
//! name or an empty link; an insert is one compare-and-swap on that link. Nothing moves or resizes, so a thread
//! stopped mid-insert blocks nobody.

use std::alloc::{self, Layout};
use std::ffi::CStr;
use std::hash::{BuildHasher, Hasher};
use std::mem::offset_of;
use std::{ptr, slice};

use super::Family;
use crate::hash::Seeded;
use crate::sync::Ordering;
use crate::sync::statics::{AtomicBool, AtomicPtr};

const LINKS: usize = 4;
/// The method caches use the first 33 addresses of a record as keys.
const MIN_SIZE: usize = if size_of::<Record>() > 33 { size_of::<Record>() } else { 33 };

/// One allocation holds a record, its name, and a NUL for C.
#[repr(C)]
pub(super) struct Record {
    /// This record's address. It is the first word so that clang's selector pairs can hold a copy in theirs.
    identity: *mut Record,
    /// `is_selector` counts on one of these being the fifth word.
    links: [AtomicPtr<Record>; LINKS],
    hash: u32,
    length: u32,

    pub(super) family: Family,
    pub(super) is_reserved: bool,
    pub(super) defined: AtomicBool,
    pub(super) cached: AtomicBool,
    name: [u8; 0],
}

// SAFETY: the pointer leads to the record itself and its name, which never change.
unsafe impl Sync for Record {}

impl Record {
    #[inline]
    pub(super) fn name(&self) -> &str {
        // SAFETY: `append` copied a `str` of this length there.
        unsafe { str::from_utf8_unchecked(slice::from_raw_parts(self.first_byte(), self.length as usize)) }
    }

    pub(super) fn c_name(&self) -> &CStr {
        // SAFETY: `append` wrote a NUL after the name.
        unsafe { CStr::from_ptr(self.first_byte().cast()) }
    }

    /// It is derived from `identity`, which covers the whole allocation as `&self` does not.
    #[inline]
    fn first_byte(&self) -> *mut u8 {
        self.identity.wrapping_byte_add(offset_of!(Self, name)).cast()
    }
}

/// The record for `name` in the trie under `root`, whose length is a power of two. Adds one if there is none.
#[inline]
pub(super) fn intern<const ROOT_LINKS: usize>(root: &[AtomicPtr<Record>; ROOT_LINKS], name: &str) -> &'static Record {
    search(root, name, |link, hash| Some(append(link, name, hash))).expect("every empty link on the way is filled")
}

/// The record for `name`, if it has been interned.
#[inline]
pub(super) fn find<const ROOT_LINKS: usize>(
    root: &[AtomicPtr<Record>; ROOT_LINKS],
    name: &str,
) -> Option<&'static Record> {
    search(root, name, |_, _| None)
}

/// Follows the path of `name`. At an empty link, goes on with the record that `fill` puts there, if any.
#[inline]
fn search<const ROOT_LINKS: usize>(
    root: &[AtomicPtr<Record>; ROOT_LINKS],
    name: &str,
    fill: impl Fn(&AtomicPtr<Record>, u32) -> Option<&'static Record>,
) -> Option<&'static Record> {
    let mut hasher = Seeded.build_hasher();
    hasher.write(name.as_bytes());
    let hash = hasher.finish();
    let mut link = &root[hash as usize % ROOT_LINKS];
    let mut path = hash.rotate_right(ROOT_LINKS.ilog2());
    loop {
        // Acquire: pairs with the release in `append`, so the record is seen whole.
        // SAFETY: a link is null or points at a record that is never freed.
        let record = unsafe { link.load(Ordering::Acquire).as_ref() }.or_else(|| fill(link, hash as u32))?;
        if record.hash == hash as u32 && record.name() == name {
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
    let size = (offset_of!(Record, name) + name.len() + 1).max(MIN_SIZE);
    let layout = Layout::from_size_align(size, align_of::<Record>()).expect("a selector's name fits in memory");
    let (links, family, [defined, cached]) = (Default::default(), Family::of(name), Default::default());
    let is_reserved = Family::is_reserved(name);
    // SAFETY: the layout has room for all that is written. `record` is ours alone until the exchange succeeds, and is
    // never freed after that; nor is a winner.
    unsafe {
        let record = alloc::alloc(layout).cast::<Record>();
        if record.is_null() {
            alloc::handle_alloc_error(layout);
        }
        record.write(Record { identity: record, links, hash, length, family, is_reserved, defined, cached, name: [] });
        let bytes = (*record).first_byte();
        bytes.copy_from_nonoverlapping(name.as_ptr(), name.len());
        bytes.add(name.len()).write(0);

        // Release and acquire: pair with the load in `search` and with a winner's exchange.
        match link.compare_exchange(ptr::null_mut(), record, Ordering::Release, Ordering::Acquire) {
            Ok(_) => &*record,
            Err(winner) => {
                alloc::dealloc(record.cast(), layout);
                &*winner
            }
        }
    }
}
