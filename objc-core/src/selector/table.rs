//! The selector table: an insert-only hash trie.
//!
//! Each record is also a node. A lookup spends bits of the hash to choose a link at each level until it meets the
//! name or an empty link; an insert is one compare-and-swap on that link. Nothing moves or resizes, so a thread
//! stopped mid-insert blocks nobody.

use std::ffi::CStr;
use std::hash::BuildHasher;
use std::ptr;

use rustc_hash::FxBuildHasher;

use super::Family;
use crate::sync::{AtomicBool, AtomicPtr, Ordering};

const LINKS: usize = 4;

#[repr(C)]
pub(super) struct Record {
    /// This record's address. It is the first word so that clang's selector pairs can hold a copy in theirs.
    identity: AtomicPtr<Record>,
    /// With a NUL after it, for C.
    name: Box<str>,
    hash: u32,
    pub(super) family: Family,
    pub(super) defined: AtomicBool,
    links: [AtomicPtr<Record>; LINKS],
}

impl Record {
    #[inline]
    pub(super) fn name(&self) -> &str {
        // SAFETY: the last byte is the NUL.
        unsafe { self.name.get_unchecked(..self.name.len() - 1) }
    }

    pub(super) fn c_name(&self) -> &CStr {
        CStr::from_bytes_until_nul(self.name.as_bytes()).unwrap_or_default()
    }
}

/// The record for `name` in the trie under `root`, whose length is a power of two.
pub(super) fn intern<const ROOT_LINKS: usize>(root: &[AtomicPtr<Record>; ROOT_LINKS], name: &str) -> &'static Record {
    let hash = FxBuildHasher.hash_one(name);
    let mut link = &root[hash as usize % ROOT_LINKS];
    let mut path = hash.rotate_right(ROOT_LINKS.ilog2());
    loop {
        // Acquire: pairs with the release in `append`, so the record is seen whole.
        // SAFETY: a link is null or points at a record that is never freed.
        let record =
            unsafe { link.load(Ordering::Acquire).as_ref() }.unwrap_or_else(|| append(link, name, hash as u32));
        if record.hash == hash as u32 && record.name() == name {
            return record;
        }
        link = &record.links[path as usize % LINKS];
        path = path.rotate_right(LINKS.ilog2());
    }
}

/// Fills an empty link and returns what it then holds: a new record, or that of a thread which came first.
#[cold]
fn append(link: &AtomicPtr<Record>, name: &str, hash: u32) -> &'static Record {
    let record = Box::into_raw(Box::new(Record {
        identity: AtomicPtr::default(),
        name: (String::with_capacity(name.len() + 1) + name + "\0").into(),
        hash,
        family: Family::of(name),
        defined: AtomicBool::new(false),
        links: Default::default(),
    }));
    // SAFETY: `record` is ours alone until the exchange succeeds, and is never freed after that; nor is a winner.
    unsafe {
        (*record).identity = AtomicPtr::new(record);
        // Release and acquire: pair with the load in `intern` and with a winner's exchange.
        match link.compare_exchange(ptr::null_mut(), record, Ordering::Release, Ordering::Acquire) {
            Ok(_) => &*record,
            Err(winner) => {
                drop(Box::from_raw(record));
                &*winner
            }
        }
    }
}
