//! A class's method cache: an open-addressed table that readers probe without a lock.
//!
//! A slot only ever serves one key, and its value is replaced in place. Probing runs forward without wrapping and the
//! last slot stays empty, so a probe ends inside the table. A full table is copied into one twice its size; the old
//! one is kept for readers still in it, which at most doubles the memory. Writers hold the runtime lock.

use std::ptr::{self, NonNull};

use crate::sync::{AtomicPtr, AtomicUsize, LazyLock, Ordering, rarely};

/// An address that stands for one question, so that one comparison tells a hit. Its middle bits are its hash, and
/// [`RETIRED`] is clear.
pub(crate) type CacheKey = usize;

/// What a slot holds: some data, and the code that a warm send calls. A reader may see one of them updated before
/// the other.
#[derive(Default)]
#[repr(C)]
pub(crate) struct Cached {
    data: AtomicPtr<()>,
    code: AtomicPtr<()>,
    /// What the question is about. It never changes.
    subject: AtomicPtr<()>,
}

/// The data and code of a [`Cached`].
pub(crate) type Contents = (*const (), *const ());

impl Cached {
    #[inline(always)]
    pub(crate) fn data(&self) -> *const () {
        // Acquire: pairs with the release in `write`.
        self.data.load(Ordering::Acquire)
    }

    #[inline(always)]
    pub(crate) fn code(&self) -> *const () {
        // Acquire: pairs with the release in `write`, so the data is at least as new as the code.
        self.code.load(Ordering::Acquire)
    }

    #[inline(always)]
    pub(crate) fn subject(&self) -> *const () {
        // Relaxed: the key's acquire has ordered it.
        self.subject.load(Ordering::Relaxed)
    }

    fn write(&self, (data, code): Contents) {
        self.data.store(data.cast_mut(), Ordering::Release);
        self.code.store(code.cast_mut(), Ordering::Release);
    }
}

/// Set in the key of an entry that is retired. Its slot serves that question again, and never another.
const RETIRED: usize = 2;
const FIRST_CAPACITY: usize = 4;

#[derive(Default)]
#[repr(C, align(32))]
struct Slot {
    value: Cached,
    /// Zero while the slot is empty. Written last.
    key: AtomicUsize,
}

impl Slot {
    #[inline(always)]
    fn key(&self) -> CacheKey {
        // Acquire: pairs with the release in `place`, so the value is there.
        self.key.load(Ordering::Acquire)
    }
}

#[repr(C)]
pub(crate) struct Cache {
    slots: AtomicPtr<Slot>,
    /// Turns a key into the byte offset of its home slot.
    mask: AtomicUsize,
}

/// The tables behind one [`Cache`]. The runtime keeps it under its lock, for ever.
#[derive(Default)]
pub(crate) struct CacheStorage {
    table: &'static [Slot],
    occupied: usize,
}

impl CacheStorage {
    pub(crate) fn is_empty(&self) -> bool {
        self.occupied == 0
    }
}

impl Cache {
    pub(super) fn empty() -> Self {
        static EMPTY: LazyLock<Slot> = LazyLock::new(Slot::default);
        Self { slots: AtomicPtr::new(ptr::from_ref::<Slot>(&EMPTY).cast_mut()), mask: AtomicUsize::new(0) }
    }

    #[inline(always)]
    pub(crate) fn find(&self, key: CacheKey) -> Option<&'static Cached> {
        Some(&self.probe(key)?.value)
    }

    #[inline(always)]
    fn probe(&self, key: CacheKey) -> Option<&'static Slot> {
        // Acquire, mask first: pairs with the releases in `grow`, so the table is at least as large as the mask.
        let home = self.mask.load(Ordering::Acquire) & key;
        let slots = self.slots.load(Ordering::Acquire);
        // SAFETY: the home slot is inside the table, tables are never freed, and the last slot stops the loop.
        unsafe {
            let mut slot = NonNull::new_unchecked(slots).byte_add(home);
            loop {
                let found = slot.as_ref().key();
                if found == key {
                    return Some(slot.as_ref());
                }
                rarely();
                if found == 0 {
                    return None;
                }
                slot = slot.add(1);
            }
        }
    }

    pub(crate) fn insert(&self, storage: &mut CacheStorage, key: CacheKey, subject: *const (), value: Contents) {
        if self.find(key).is_some() {
            return;
        }
        loop {
            let mask = self.mask.load(Ordering::Relaxed);
            let is_new = self.probe(key | RETIRED).is_none();
            if (!is_new || storage.occupied < capacity(mask) / 2) && place(storage.table, mask, key, subject, value) {
                storage.occupied += usize::from(is_new);
                return;
            }
            self.grow(storage);
        }
    }

    fn grow(&self, storage: &mut CacheStorage) {
        let live = || storage.table.iter().filter(|slot| slot.key() != 0 && slot.key() & RETIRED == 0);
        let mut capacity = capacity(self.mask.load(Ordering::Relaxed));
        loop {
            capacity = (capacity * 2).max(FIRST_CAPACITY);
            let mask = (capacity - 1) * size_of::<Slot>();
            // The slots past the capacity take the probes that run off its end.
            let table: Vec<_> = (0..capacity + capacity.ilog2() as usize).map(|_| Slot::default()).collect();
            let copy = |slot @ Slot { value, .. }: &Slot| {
                place(&table, mask, slot.key(), value.subject(), (value.data(), value.code()))
            };
            if live().all(copy) {
                let old = std::mem::replace(&mut storage.table, table.leak());
                // The last slot, which stays empty, keeps the old table reachable for a leak checker.
                storage.table[storage.table.len() - 1].value.write((old.as_ptr().cast(), ptr::null()));
                // Release, table first: pairs with the acquires in `probe`.
                self.slots.store(storage.table.as_ptr().cast_mut(), Ordering::Release);
                self.mask.store(mask, Ordering::Release);
                return;
            }
        }
    }

    /// Gives the entry, if there is one, a new value made from its old data; `None` retires it.
    #[inline]
    pub(crate) fn update(&self, key: CacheKey, revise: impl FnOnce(*const ()) -> Option<Contents>) {
        let Some(slot) = self.probe(key) else { return };
        match revise(slot.value.data()) {
            Some(value) => slot.value.write(value),
            // Relaxed: a reader that still matches finds the old value, which stays valid.
            None => slot.key.store(key | RETIRED, Ordering::Relaxed),
        }
    }

    /// Retires the entries that `is_stale` picks. The tables stay, for readers that are still in them.
    pub(crate) fn retire(&self, storage: &mut CacheStorage, is_stale: impl Fn(CacheKey, &Cached) -> bool) {
        for slot in storage.table.iter().filter(|slot| slot.key() != 0 && is_stale(slot.key(), &slot.value)) {
            // Relaxed: a reader that still matches finds the old value, which stays valid.
            slot.key.store(slot.key() | RETIRED, Ordering::Relaxed);
        }
    }
}

fn capacity(mask: usize) -> usize {
    mask / size_of::<Slot>() + 1
}

/// Fills the key's retired slot, or else the first empty one from its home, unless that is the last one.
fn place(table: &[Slot], mask: usize, key: CacheKey, subject: *const (), value: Contents) -> bool {
    let candidates = &table[(key & mask) / size_of::<Slot>()..table.len() - 1];
    let Some(slot) = candidates.iter().find(|slot| slot.key() == 0 || slot.key() == key | RETIRED) else {
        return false;
    };
    slot.value.write(value);
    slot.value.subject.store(subject.cast_mut(), Ordering::Relaxed);
    slot.key.store(key, Ordering::Release);
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colliding_keys_survive_growth_updates_and_retirement() {
        let (cache, storage) = (Cache::empty(), Box::leak(Box::<CacheStorage>::default()));
        let key = |n: usize| n / 4 * 96 + 0xFE0 + n % 4 * 4;
        let value = |n| (ptr::without_provenance(n), ptr::without_provenance(n + 1));
        let find = |n| cache.find(key(n)).map(|cached| (cached.subject().addr(), (cached.data(), cached.code())));
        (0..1000).for_each(|n| cache.insert(storage, key(n), ptr::without_provenance(n), value(n)));

        cache.update(key(8), |_| None);
        cache.update(key(9), |old| Some(value(old.addr() - 2)));
        for n in 0..1000 {
            let expected = match n {
                8 => None,
                9 => Some((n, value(7))),
                _ => Some((n, value(n))),
            };
            assert_eq!(find(n), expected, "{n}");
        }
        assert_eq!(find(1000), None);

        let table = storage.table.as_ptr();
        for round in 0..10_000 {
            cache.update(key(8), |_| None);
            cache.insert(storage, key(8), ptr::without_provenance(8), value(round));
        }
        assert_eq!((find(8), storage.table.as_ptr()), (Some((8, value(9999))), table));
    }
}
