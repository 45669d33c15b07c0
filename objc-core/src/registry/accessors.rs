//! Remembering, in a class's method cache, which selector gets, sets or validates a key.
//!
//! Many names compete for each job, so an answer is not revised as a method is. It is good until any class that is in
//! use gains or loses a method or a property.

use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Runtime;
use super::collection::is_settled;
use crate::object::{CacheKey, Class, Flags};
use crate::selector::Sel;

/// Each is an offset in the record of the selector that is spelt as the key is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum AccessorKind {
    Getter = 4,
    Setter = 5,
    Validator = 8,
}

impl AccessorKind {
    #[inline(always)]
    fn cache_key(self, key: Sel) -> CacheKey {
        key.identity() + self as usize
    }
}

static GENERATION: AtomicUsize = AtomicUsize::new(0);

/// Which methods and properties there were when a search for an accessor began.
#[derive(Clone, Copy)]
pub(crate) struct Generation(usize);

impl Generation {
    #[inline(always)]
    pub(crate) fn current() -> Self {
        // Acquire: pairs with the release in `forget_accessors`, so a search sees the changes that it counts.
        Self(GENERATION.load(Ordering::Acquire))
    }
}

impl Class {
    /// What the last search found, if that still holds.
    #[inline(always)]
    pub(crate) fn cached_accessor(&self, key: Sel, kind: AccessorKind) -> Option<Option<Sel>> {
        let cached = self.cache.find(kind.cache_key(key))?;
        let selector = (cached.code().addr() == Generation::current().0 && is_settled()).then(|| cached.data())?;
        // SAFETY: `cache_accessor` writes all the data under these keys: null or a selector.
        Some((!selector.is_null()).then(|| unsafe { Sel::from_identity(selector) }))
    }
}

impl Runtime {
    pub(crate) fn cache_accessor(
        &mut self,
        class: &Class,
        key: Sel,
        kind: AccessorKind,
        found: Option<Sel>,
        searched: Generation,
    ) {
        // An answer is only ever replaced by a later one, so data that is newer than its generation is right too.
        if searched.0 == Generation::current().0 && class.has(Flags::INITIALIZED) && self.has_earned_cache(class) {
            let contents =
                (found.map_or(ptr::null(), |found| found.as_ptr().cast()), ptr::without_provenance(searched.0));
            class.cache.update(kind.cache_key(key), |_| Some(contents));
            class.cache.insert(&mut self.tables(class).cache, kind.cache_key(key), ptr::null(), contents);
        }
    }

    /// Called after `class` has changed. Until it is initialised, neither it nor a subclass has remembered anything.
    pub(super) fn forget_accessors(&mut self, class: &Class) {
        if class.has(Flags::INITIALIZED) {
            // Release: pairs with the acquire in `Generation::current`.
            GENERATION.fetch_add(1, Ordering::Release);
        }
    }
}
