//! Objects that their own code allocates and counts, as under GCC's runtime. The memory in front of one is not ours.
//!
//! Their side tables are found by address, and go when `libobjc` sees the memory given up. If a Foundation lets the
//! runtime see each `release`, it is made under the lock of the object's shard, as is each upgrade of a weak reference.
//! So an upgrade either precedes the last release or fails.

use std::cell::Cell;
use std::ptr::{self, NonNull};
use std::sync::OnceLock;

use super::{AnyObject, Class, Flags, Id, SideTable};
use crate::error::{Error, ErrorKind};
use crate::hash::{HashMap, Seeded};
use crate::sync::statics::AtomicBool;
use crate::sync::{Defer, Mutex, Ordering, local};

/// How a Foundation makes and counts its objects. Only `allocate` may run other code.
pub struct FoundationMemory {
    /// A zeroed instance with so many extra bytes.
    pub allocate: fn(&'static Class, usize) -> Option<Id<AnyObject>>,
    /// Whether the class's `release` goes through [`release_headerless`].
    pub is_watched: fn(&'static Class) -> bool,
    /// How many owners a live object has.
    pub count: unsafe fn(&AnyObject) -> usize,
    /// Adds an owner to a live object.
    pub increment: unsafe fn(&AnyObject),
    /// Takes an owner away, and says whether it was the last.
    pub decrement: unsafe fn(&AnyObject) -> bool,
}

static MEMORY: OnceLock<FoundationMemory> = OnceLock::new();

impl FoundationMemory {
    /// Hands the functions to the runtime.
    ///
    /// # Safety
    /// Each does what its documentation says, for any class without a header that `is_watched` accepts.
    pub unsafe fn connect(self) {
        MEMORY.get_or_init(|| self);
    }
}

/// An object's own share of its side table.
struct Entry(NonNull<SideTable>);

// SAFETY: the attachments are reached only through the object, and dropped by the thread that ends it.
unsafe impl Send for Entry {}

/// Whether any such object has had a side table. Most programs never make one, and then take no lock here.
static HAS_TABLES: AtomicBool = AtomicBool::new(false);

fn shard(address: usize) -> &'static Mutex<HashMap<usize, Entry>> {
    static SHARDS: [Mutex<HashMap<usize, Entry>>; 64] = [const { Mutex::new(HashMap::with_hasher(Seeded)) }; _];
    &SHARDS[(address >> 4 ^ address >> 10) % SHARDS.len()]
}

#[inline]
fn has_tables() -> bool {
    // Relaxed: whatever handed the object to this thread has ordered the store that was made for it.
    HAS_TABLES.load(Ordering::Relaxed)
}

/// A `dealloc` that is running on this thread. The address is zero once the memory has been given up.
struct Dying {
    address: Cell<usize>,
    outer: *const Dying,
}

local! {
    static DYING: Cell<*const Dying> = Cell::new(ptr::null());
}

fn with_dying<R>(address: usize, read: impl FnOnce(&Dying) -> R) -> Option<R> {
    // SAFETY: each record is on this thread's stack, and leaves the list before its frame ends.
    let mut records = std::iter::successors(unsafe { DYING.get().as_ref() }, |inner| unsafe { inner.outer.as_ref() });
    records.find(|record| record.address.get() == address).map(read)
}

/// Gives up a reference, and calls `dealloc` if it was the last.
///
/// # Safety
/// The caller owns a reference to an object that the connected Foundation has allocated.
pub unsafe fn release_headerless(object: &AnyObject, dealloc: impl FnOnce()) {
    let (Some(memory), address) = (MEMORY.get(), object.address()) else { return };
    let tables = shard(address).lock();
    // SAFETY: the caller's reference keeps the object, and an entry keeps its side table.
    unsafe {
        if !(memory.decrement)(object) {
            return;
        }
        tables.get(&address).inspect(|entry| entry.0.as_ref().mark_dead());
    }
    drop(tables);
    let dying = Dying { address: Cell::new(address), outer: DYING.get() };
    DYING.set(&raw const dying);
    let _leave = Defer(|| DYING.set(dying.outer));
    dealloc();
}

/// Forgets the object without a header that was at `address`, and drops its attachments.
///
/// # Safety
/// Nothing uses that object again.
#[inline]
pub unsafe fn forget_headerless(address: usize) {
    if MEMORY.get().is_some() {
        with_dying(address, |record| record.address.set(0));
    }
    if has_tables() {
        // SAFETY: nothing uses the object again.
        unsafe { close_table(address) };
    }
}

/// # Safety
/// Nothing uses the object at `address` again.
#[inline(never)]
unsafe fn close_table(address: usize) {
    let mut tables = shard(address).lock();
    let Some(Entry(table)) = tables.remove(&address) else { return };
    // SAFETY: the entry's share keeps the table until it is closed, which happens once.
    unsafe {
        table.as_ref().mark_dead();
        drop(tables);
        SideTable::close_without_memory(table);
    }
}

/// The side table of the object without a header at `address`, if it has one. The memory there is not read.
#[inline]
pub(crate) fn headerless_table_at(address: usize) -> Option<NonNull<SideTable>> {
    has_tables().then(|| shard(address).lock().get(&address).map(|entry| entry.0))?
}

impl SideTable {
    /// Takes a reference to the object, unless it is dying or dead.
    ///
    /// # Safety
    /// This is the side table of the object without a header that is, or was, at `object`, and its class was watched.
    #[cold]
    pub(crate) unsafe fn retain_headerless(&self, object: &AnyObject) -> bool {
        let _tables = shard(object.address()).lock();
        // SAFETY: the last release marks the table under this lock, so the object lives.
        MEMORY.get().filter(|_| !self.is_dead()).map(|memory| unsafe { (memory.increment)(object) }).is_some()
    }
}

impl AnyObject {
    /// Whether the object can die, and has no header.
    #[inline(always)]
    pub(crate) fn is_headerless(&self) -> bool {
        cfg!(feature = "__libobjc")
            && self.stored_isa().is_some_and(|class| class.has_only(Flags::HEADERLESS, Flags::UNCOUNTED))
    }

    /// The count of such an object, if the runtime sees its releases.
    #[cold]
    pub(super) fn headerless_count(&self) -> Option<usize> {
        let memory = MEMORY.get()?;
        if with_dying(self.address(), |_| ()).is_some() {
            return Some(0);
        }
        // SAFETY: the object is borrowed, and is the Foundation's.
        (memory.is_watched)(self.isa()).then(|| unsafe { (memory.count)(self) })
    }

    /// The side table of such an object, made if need be.
    #[cold]
    pub(super) fn headerless_table(&self) -> NonNull<SideTable> {
        // Relaxed: pairs with nothing; see `has_tables`.
        HAS_TABLES.store(true, Ordering::Relaxed);
        let new = || {
            let table = SideTable::headerless();
            with_dying(self.address(), |_| table.mark_dead());
            Entry(NonNull::from(Box::leak(Box::new(table))))
        };
        shard(self.address()).lock().entry(self.address()).or_insert_with(new).0
    }
}

impl Class {
    /// Has the Foundation allocate an instance, as its `release` and `dealloc` expect.
    #[cold]
    pub(super) fn instantiate_headerless(&self, extra: usize) -> Result<Id<AnyObject>, Error> {
        MEMORY.get().and_then(|memory| (memory.allocate)(self.immortal(), extra)).ok_or_else(|| {
            let reason = "it was compiled for GCC's runtime, where only its own `alloc` can";
            Error::new(ErrorKind::Unsupported, format!("cannot allocate {self}: {reason}"))
        })
    }
}
