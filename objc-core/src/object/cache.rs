//! A class's method cache: an open-addressed table that readers probe without a lock.
//!
//! A slot's key is written once and its value is replaced in place. Probing runs forward without wrapping and the
//! last slot stays empty, so a probe ends inside the table. A full table is copied into one twice its size; the old
//! one is kept for readers still in it, which at most doubles the memory. Writers hold the runtime lock.

use std::ptr::{self, NonNull};

use crate::sync::{AtomicPtr, AtomicUsize, LazyLock, Ordering, rarely};

/// What was looked up (a selector or protocol), and in which way (a signature's address or a small constant).
/// `variant` is never zero or [`RETIRED`].
#[derive(Clone, Copy)]
pub(crate) struct CacheKey {
    pub(crate) subject: usize,
    pub(crate) variant: usize,
}

/// What a slot holds: some data, and the code that a warm send calls. A reader may see one of them updated before
/// the other.
#[derive(Default)]
#[repr(C)]
pub(crate) struct Cached {
    data: AtomicPtr<()>,
    code: AtomicPtr<()>,
}

/// The two parts of a [`Cached`].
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

    fn write(&self, (data, code): Contents) {
        self.data.store(data.cast_mut(), Ordering::Release);
        self.code.store(code.cast_mut(), Ordering::Release);
    }
}

const RETIRED: usize = usize::MAX;
const FIRST_CAPACITY: usize = 4;

#[derive(Default)]
#[repr(C, align(32))]
struct Slot {
    value: Cached,
    subject: AtomicUsize,
    /// Zero while the slot is empty. Written last.
    variant: AtomicUsize,
}

impl Slot {
    #[inline(always)]
    fn holds(&self, key: CacheKey) -> bool {
        // Acquire: pairs with the release in `place`, so the subject and value are there.
        self.variant.load(Ordering::Acquire) == key.variant && self.subject.load(Ordering::Relaxed) == key.subject
    }

    /// For writers, whose lock orders these loads.
    fn entry(&self) -> Option<(CacheKey, Contents)> {
        let key =
            CacheKey { subject: self.subject.load(Ordering::Relaxed), variant: self.variant.load(Ordering::Relaxed) };
        (key.variant != 0 && key.variant != RETIRED).then(|| (key, (self.value.data(), self.value.code())))
    }
}

#[repr(C)]
pub(crate) struct Cache {
    slots: AtomicPtr<Slot>,
    /// Turns a hash into the byte offset of its home slot.
    mask: AtomicUsize,
}

/// The tables behind one [`Cache`]. The runtime keeps it under its lock, for ever.
#[derive(Default)]
pub(crate) struct CacheStorage {
    tables: Vec<&'static [Slot]>,
    occupied: usize,
}

/// The variants of one subject spread over a window of this many slots: enough that they seldom collide, and few
/// enough that an update need not search the table.
const WINDOW: usize = 8;
const WINDOW_MASK: usize = (WINDOW - 1) * size_of::<Slot>();

#[inline(always)]
fn home_offset(key: CacheKey, mask: usize) -> usize {
    (key.subject ^ (key.variant & WINDOW_MASK)) & mask
}

impl Cache {
    pub(super) fn empty() -> Self {
        static EMPTY: LazyLock<Slot> = LazyLock::new(Slot::default);
        Self { slots: AtomicPtr::new(ptr::from_ref::<Slot>(&EMPTY).cast_mut()), mask: AtomicUsize::new(0) }
    }

    #[inline(always)]
    pub(crate) fn find(&self, key: CacheKey) -> Option<&'static Cached> {
        // Acquire, mask first: pairs with the releases in `grow`, so the table is at least as large as the mask.
        let mask = self.mask.load(Ordering::Acquire);
        let slots = self.slots.load(Ordering::Acquire);
        // SAFETY: the home slot is inside the table, tables are never freed, and the last slot stops the loop.
        unsafe {
            let mut slot = NonNull::new_unchecked(slots).byte_add(home_offset(key, mask)).as_ptr();
            // Apart from the loop, so that a hit at home is straight-line code.
            if (*slot).holds(key) {
                return Some(&(*slot).value);
            }
            rarely();
            // Relaxed: a slot filled meanwhile only makes for a miss, or one more step.
            while (*slot).variant.load(Ordering::Relaxed) != 0 {
                slot = slot.add(1);
                if (*slot).holds(key) {
                    return Some(&(*slot).value);
                }
            }
        }
        None
    }

    pub(crate) fn insert(&self, storage: &mut CacheStorage, key: CacheKey, value: Contents) {
        if self.find(key).is_some() {
            return;
        }
        loop {
            let mask = self.mask.load(Ordering::Relaxed);
            let has_room = storage.occupied < capacity(mask) / 2;
            if has_room && storage.tables.last().is_some_and(|table| place(table, mask, key, value)) {
                storage.occupied += 1;
                return;
            }
            self.grow(storage);
        }
    }

    fn grow(&self, storage: &mut CacheStorage) {
        let old = storage.tables.last().copied().unwrap_or_default();
        let mut capacity = capacity(self.mask.load(Ordering::Relaxed));
        loop {
            capacity = (capacity * 2).max(FIRST_CAPACITY);
            let mask = (capacity - 1) * size_of::<Slot>();
            // The slots past the capacity take the probes that run off its end.
            let table: Vec<_> = (0..capacity + capacity.ilog2() as usize).map(|_| Slot::default()).collect();
            if old.iter().filter_map(Slot::entry).all(|(key, value)| place(&table, mask, key, value)) {
                let table = &*table.leak();
                storage.tables.push(table);
                // Release, table first: pairs with the acquires in `find`.
                self.slots.store(table.as_ptr().cast_mut(), Ordering::Release);
                self.mask.store(mask, Ordering::Release);
                return;
            }
        }
    }

    /// Gives each entry about `subject` a new value, from its variant and old data; `None` retires the entry.
    pub(crate) fn update(
        &self,
        storage: &mut CacheStorage,
        subject: usize,
        revise: impl Fn(usize, *const ()) -> Option<Contents>,
    ) {
        let window = (subject & self.mask.load(Ordering::Relaxed) & !WINDOW_MASK) / size_of::<Slot>();
        let from_window = storage.tables.last().map_or(&[][..], |table| &table[window..]).iter().enumerate();
        for (_, slot) in from_window.take_while(|(n, slot)| *n < WINDOW || slot.variant.load(Ordering::Relaxed) != 0) {
            let Some((key, old)) = slot.entry().filter(|(key, _)| key.subject == subject) else { continue };
            match revise(key.variant, old.0) {
                Some(value) => slot.value.write(value),
                // Relaxed: a reader that still matches finds the old value, which stays valid.
                None => slot.variant.store(RETIRED, Ordering::Relaxed),
            }
        }
    }
}

fn capacity(mask: usize) -> usize {
    mask / size_of::<Slot>() + 1
}

/// Fills the first empty slot from the key's home, unless that is the last one.
fn place(table: &[Slot], mask: usize, key: CacheKey, value: Contents) -> bool {
    let candidates = &table[home_offset(key, mask) / size_of::<Slot>()..table.len() - 1];
    let Some(slot) = candidates.iter().find(|slot| slot.variant.load(Ordering::Relaxed) == 0) else { return false };
    slot.value.write(value);
    slot.subject.store(key.subject, Ordering::Relaxed);
    slot.variant.store(key.variant, Ordering::Release);
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colliding_keys_survive_growth_updates_and_retirement() {
        let (cache, storage) = (Cache::empty(), Box::leak(Box::<CacheStorage>::default()));
        let key = |n: usize| CacheKey { subject: n / 4 * 96 + 0xFE0, variant: n % 4 * 64 + 1 };
        let value = |n| (ptr::without_provenance(n), ptr::without_provenance(n + 1));
        let find = |n| cache.find(key(n)).map(|cached| (cached.data(), cached.code()));
        (0..1000).for_each(|n| cache.insert(storage, key(n), value(n)));

        cache.update(storage, key(8).subject, |variant, _| (variant != 1).then_some(value(7)));
        for n in 0..1000 {
            let expected = match n {
                8 => None,
                9..12 => Some(value(7)),
                _ => Some(value(n)),
            };
            assert_eq!(find(n), expected, "{n}");
        }
        assert_eq!(find(1000), None);
    }
}
