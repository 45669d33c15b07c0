//! What only some objects need: a weak count, associations, hooks and observers.
//!
//! A heap object's header points at its [`SideTable`], made on first use. That of an object which a Foundation has
//! allocated is found by its address. Objects that never die keep their attachments in one global table.

use std::alloc::{self, Layout};
use std::any::{Any, TypeId};
use std::cell::UnsafeCell;
use std::ptr::{self, NonNull};
use std::sync::OnceLock;

use super::count::Header;
use super::{AnyObject, headerless_table_at};
use crate::hash::{HashMap, Seeded};
use crate::sync::statics::AtomicBool;
use crate::sync::{AtomicUsize, Defer, Mutex, Ordering, acquire};

/// At most one value of each type, in a list that only grows.
#[derive(Default)]
struct Attachments(OnceLock<Box<Attachment>>);

struct Attachment {
    id: TypeId,
    value: Box<dyn Any>,
    rest: Attachments,
}

impl Attachments {
    #[inline]
    fn get<T: 'static>(&self) -> Option<&T> {
        let mut found = self.0.get()?;
        while found.id != TypeId::of::<T>() {
            found = found.rest.0.get()?;
        }
        // SAFETY: `id` is the type of `value`.
        Some(unsafe { &*ptr::from_ref(&*found.value).cast::<T>() })
    }

    fn get_or_init<T: 'static>(&self, make: impl Fn() -> T) -> &T {
        let new = || Box::new(Attachment { id: TypeId::of::<T>(), value: Box::new(make()), rest: Self::default() });
        let node = self.0.get_or_init(new);
        node.value.downcast_ref().unwrap_or_else(|| node.rest.get_or_init(make))
    }
}

struct ImmortalAttachments(*mut Attachments);

// SAFETY: objects without a header are thread-safe, and `AnyObject::attachment` demands the same of what they hold.
unsafe impl Send for ImmortalAttachments {}

static IMMORTAL: Mutex<HashMap<usize, ImmortalAttachments>> = Mutex::new(HashMap::with_hasher(Seeded));

pub(crate) struct SideTable {
    /// The weak references, plus one until the object has been destroyed. The last to go frees the memory.
    weak_count: AtomicUsize,
    /// The object's memory, known once it has been destroyed, or earlier if its class no longer says.
    allocation: OnceLock<(*mut u8, Layout)>,
    /// Emptied when the object is destroyed, at which point nothing else can reach it.
    attachments: UnsafeCell<Attachments>,
    /// The object has no header, so a weak reference keeps none of its memory, and must ask here whether it lives.
    pub(crate) is_headerless: bool,
    is_dead: AtomicBool,
}

impl SideTable {
    fn new() -> Self {
        Self {
            weak_count: AtomicUsize::new(1),
            allocation: OnceLock::new(),
            attachments: UnsafeCell::default(),
            is_headerless: false,
            is_dead: AtomicBool::new(false),
        }
    }

    pub(super) fn headerless() -> Self {
        Self { is_headerless: true, ..Self::new() }
    }

    /// Whether the object without a header is dying or dead.
    pub(crate) fn is_dead(&self) -> bool {
        // Relaxed: the lock of the object's shard orders this wherever the answer is acted on.
        self.is_dead.load(Ordering::Relaxed)
    }

    pub(super) fn mark_dead(&self) {
        // Relaxed: as in `is_dead`.
        self.is_dead.store(true, Ordering::Relaxed);
    }

    /// Counts one more weak reference.
    #[inline]
    pub(crate) fn retain(&self) {
        // Relaxed: the caller already holds a reference of some kind.
        if self.weak_count.fetch_add(1, Ordering::Relaxed) > isize::MAX as usize {
            std::process::abort();
        }
    }

    /// # Safety
    /// The caller owns one of the weak count, and uses neither this nor the object's memory afterwards.
    #[inline]
    pub(crate) unsafe fn release(this: NonNull<Self>) {
        // Release, then acquire for the last: every use of the header happens before it is freed.
        // SAFETY: the caller's count keeps the side table until here, and the last one owns both allocations.
        unsafe {
            if this.as_ref().weak_count.fetch_sub(1, Ordering::Release) == 1 {
                acquire(|ordering| this.as_ref().weak_count.load(ordering));
                let side_table = Box::from_raw(this.as_ptr());
                if let Some(&(memory, layout)) = side_table.allocation.get() {
                    alloc::dealloc(memory, layout);
                }
            }
        }
    }

    /// Drops the attachments and the object's own share of the weak count.
    ///
    /// # Safety
    /// Called once, with the object's allocation, when its fields are gone.
    pub(super) unsafe fn close(this: NonNull<Self>, memory: *mut u8, layout: Layout) {
        // SAFETY: the object's share is still counted.
        unsafe { this.as_ref() }.allocation.get_or_init(|| (memory, layout));
        // SAFETY: it is called once, and the fields are gone.
        unsafe { Self::close_without_memory(this) }
    }

    /// # Safety
    /// Called once, when the object's fields are gone.
    pub(super) unsafe fn close_without_memory(this: NonNull<Self>) {
        // SAFETY: the object's share is ours to give up.
        let _release = Defer(|| unsafe { Self::release(this) });
        // SAFETY: attachments are only reached through a reference to the object, and none is left.
        drop(unsafe { this.as_ref().attachments.get().replace(Attachments::default()) });
    }
}

impl AnyObject {
    /// The side table of a counted object, made if need be.
    #[inline]
    pub(crate) fn side_table(&self) -> Option<NonNull<SideTable>> {
        let Some(header) = self.header() else { return self.is_headerless().then(|| self.headerless_table()) };
        header.existing_side_table().or_else(|| {
            let new = Box::into_raw(Box::new(SideTable::new()));
            // Release and acquire: pair with the load in `existing_side_table` and with a winner's exchange.
            if header.side_table.compare_exchange(ptr::null_mut(), new, Ordering::Release, Ordering::Acquire).is_err() {
                // SAFETY: it was never shared.
                drop(unsafe { Box::from_raw(new) });
            }
            header.existing_side_table()
        })
    }

    pub(crate) fn has_side_table(&self) -> bool {
        self.header().map_or_else(|| headerless_table_at(self.address()), Header::existing_side_table).is_some()
    }

    /// Remembers the allocation of a counted object, before it gets an isa of another layout.
    pub(crate) fn pin_allocation(&self) {
        self.pin_allocation_as(self.isa().instance_layout().allocation);
    }

    pub(super) fn pin_allocation_as(&self, (layout, offset): (Layout, usize)) {
        // SAFETY: the side table outlives any borrow of the object.
        let side_table = self.header().and_then(|_| self.side_table()).map(|side_table| unsafe { side_table.as_ref() });
        side_table.map(|side_table| side_table.allocation.get_or_init(|| (self.memory().wrapping_sub(offset), layout)));
    }

    /// Drops the attachments of an object without a header, whose memory is about to hold something else.
    ///
    /// # Safety
    /// Nothing is using the object or its attachments.
    pub(crate) unsafe fn drop_headerless_attachments(&self) {
        let removed = IMMORTAL.lock().remove(&self.address());
        // SAFETY: `attachment_with` made the box, and the table had the only pointer that is still in use.
        drop(removed.map(|attachments| unsafe { Box::from_raw(attachments.0) }));
    }

    /// The object's `T`, made on first use and dropped after its fields.
    ///
    /// # Safety
    /// If the object is thread-safe, whatever is put in the `T` is `Send + Sync`, and so is the way it is reached.
    pub(crate) unsafe fn attachment<T: Default + 'static>(&self) -> &T {
        // SAFETY: what goes into the `T` suits the object's threading.
        unsafe { self.attachment_with(T::default) }
    }

    /// # Safety
    /// As for [`attachment`](Self::attachment).
    pub(crate) unsafe fn attachment_with<T: 'static>(&self, make: impl Fn() -> T) -> &T {
        let attachments = match self.side_table() {
            // SAFETY: the side table outlives any borrow of the object.
            Some(side_table) => unsafe { &*side_table.as_ref().attachments.get() },
            None => {
                let new = || ImmortalAttachments(Box::into_raw(Box::default()));
                // SAFETY: the box is freed only once nothing uses the object.
                unsafe { &*IMMORTAL.lock().entry(self.address()).or_insert_with(new).0 }
            }
        };
        attachments.get_or_init(make)
    }

    /// The object's `T`, if it has one.
    ///
    /// # Safety
    /// As for [`attachment`](Self::attachment).
    #[inline]
    pub(crate) unsafe fn existing_attachment<T: 'static>(&self) -> Option<&T> {
        match self.header() {
            // SAFETY: the side table outlives any borrow of the object.
            Some(header) => unsafe { &*header.existing_side_table()?.as_ref().attachments.get() }.get(),
            None => self.headerless_attachments()?.get(),
        }
    }

    #[cold]
    fn headerless_attachments(&self) -> Option<&Attachments> {
        if self.is_headerless() {
            // SAFETY: the side table outlives any borrow of the object.
            return Some(unsafe { &*headerless_table_at(self.address())?.as_ref().attachments.get() });
        }
        // SAFETY: the box is freed only once nothing uses the object.
        Some(unsafe { &*IMMORTAL.lock().get(&self.address())?.0 })
    }
}

impl Header {
    #[inline(always)]
    pub(crate) fn existing_side_table(&self) -> Option<NonNull<SideTable>> {
        // Acquire: pairs with the release in `AnyObject::side_table`.
        NonNull::new(self.side_table.load(Ordering::Acquire))
    }
}
