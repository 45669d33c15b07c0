//! A method cache's reader, which takes no lock, against the writer that holds the runtime's.

#[expect(dead_code, reason = "the models do not clear a cache")]
#[path = "../../../objc-core/src/object/cache.rs"]
mod real;

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr;

use real::{Cache, CacheKey, CacheStorage, Contents};

use crate::explore::{Plain, race};

const SLOT_SIZE: usize = 32;

/// Puts slots after each table whose atomics loom does not know, so that a probe past the end fails.
struct Fenced;

#[global_allocator]
static ALLOCATOR: Fenced = Fenced;

fn fenced(layout: Layout) -> Layout {
    let is_table = layout.align() == SLOT_SIZE;
    if is_table { layout.extend(layout).map_or(layout, |(doubled, _)| doubled) } else { layout }
}

// SAFETY: it passes on a layout that is at least as large, the same one each time.
unsafe impl GlobalAlloc for Fenced {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the layout has a size, as the caller's has, and the bytes written were just allocated.
        unsafe {
            let memory = System.alloc(fenced(layout));
            if !memory.is_null() {
                memory.add(layout.size()).write_bytes(0xFF, fenced(layout).size() - layout.size());
            }
            memory
        }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: `alloc` got the memory with this layout.
        unsafe { System.dealloc(memory, fenced(layout)) }
    }
}

fn key(index: usize) -> CacheKey {
    (index + 1) * SLOT_SIZE
}

/// The data is a record that this thread writes now, and the code is its version.
fn method(version: usize) -> Contents {
    (ptr::from_ref(Plain::new(version)).cast(), ptr::without_provenance(version))
}

fn version(data: *const ()) -> usize {
    // SAFETY: null, or from `method`.
    unsafe { data.cast::<Plain<usize>>().as_ref() }.expect("a slot was found before it had a value").get()
}

/// Reads a slot as a warm send does, code first, and returns the version that runs.
fn send(cache: &Cache, key: CacheKey) -> Option<usize> {
    let cached = cache.find(key)?;
    let code = cached.code().addr();
    assert!(code != 0 && version(cached.data()) >= code, "the code is newer than its data");
    Some(code)
}

pub(crate) fn a_reader_meets_a_fill_and_a_replacement() {
    let (cache, mut storage) = (&Cache::empty(), CacheStorage::default());
    cache.insert(&mut storage, key(0), ptr::null(), method(1));
    let write = move || {
        cache.insert(&mut storage, key(1), ptr::null(), method(2));
        cache.update(key(1), |_| Some(method(3)));
    };
    let (seen, ()) = race(|| send(cache, key(1)), write);
    assert!(matches!(seen, None | Some(2 | 3)));
    assert_eq!([send(cache, key(0)), send(cache, key(1))], [Some(1), Some(3)]);
}

/// The third entry doubles the table, and moves the one that is read to a slot that the old table does not have.
pub(crate) fn a_reader_meets_growth() {
    let (cache, mut storage) = (&Cache::empty(), CacheStorage::default());
    cache.insert(&mut storage, key(0), ptr::null(), method(1));
    cache.insert(&mut storage, key(6), ptr::null(), method(2));
    let write = move || {
        cache.insert(&mut storage, key(1), ptr::null(), method(3));
        cache.update(key(6), |_| Some(method(4)));
    };
    let (seen, ()) = race(|| send(cache, key(6)), write);
    assert!(matches!(seen, None | Some(2 | 4)));
    assert_eq!([0, 1, 6].map(|index| send(cache, key(index))), [Some(1), Some(3), Some(4)]);
}
