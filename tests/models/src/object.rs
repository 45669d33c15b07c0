//! The real header, side and flags, around a thread-safe object with one field.

#[path = "../../../objc-core/src/object/side_table.rs"]
mod attachments;
#[path = "../../../objc-core/src/object/count.rs"]
mod count;
#[path = "../../../objc-core/src/object/flags.rs"]
mod flags;

use std::alloc::Layout;
use std::ops::Deref;
use std::ptr::{self, NonNull};
use std::{fmt, mem};

pub(crate) use attachments::SideTable;
use count::{Counting, Header};
use flags::AtomicFlags;
pub(crate) use flags::Flags;

use crate::dynamic::Chain;
use crate::sync::{Plain, immortal};

pub(crate) struct Class {
    flags: AtomicFlags,
    superclass: Option<&'static Class>,
    pub(crate) initializer: Box<dyn Fn() -> Result<(), crate::error::Error>>,
    allocation: (Layout, usize),
}

// SAFETY: loom's threads take turns, and the gate only compares and prints classes.
unsafe impl Sync for Class {}

impl Class {
    pub(crate) fn new(
        superclass: Option<&'static Self>,
        initializer: impl Fn() -> Result<(), crate::error::Error> + 'static,
    ) -> &'static Self {
        let allocation = (Layout::new::<Allocation>(), mem::offset_of!(Allocation, object));
        let flags = AtomicFlags::new(Flags::THREAD_SAFE);
        immortal(Self { flags, superclass, initializer: Box::new(initializer), allocation })
    }

    fn flags(&self) -> Flags {
        self.flags.get()
    }

    pub(crate) fn has(&self, flags: Flags) -> bool {
        self.flags().has(flags)
    }

    pub(crate) fn set(&self, flags: Flags) {
        self.flags.set(flags);
    }

    pub(crate) fn superclass(&self) -> Option<&'static Self> {
        self.superclass
    }

    pub(crate) fn ancestors(&'static self) -> impl Iterator<Item = &'static Self> {
        std::iter::successors(Some(self), |class| class.superclass)
    }

    pub(crate) fn instance_class(&self) -> &'static Self {
        // SAFETY: `new` makes them all.
        unsafe { &*ptr::from_ref(self) }
    }

    /// It is its own metaclass, and its own shape.
    pub(crate) fn isa(&self) -> &'static Self {
        self.instance_class()
    }

    fn shape(&self) -> &Self {
        self
    }
}

impl PartialEq for Class {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:p}")
    }
}

#[repr(C)]
struct Allocation {
    header: Header,
    object: AnyObject,
}

pub(crate) struct AnyObject {
    isa: &'static Class,
    /// How many times the object has been destroyed. It outlives the object, so that a model can look.
    pub(crate) deaths: &'static Plain<usize>,
    pub(crate) setter: &'static Chain,
}

impl AnyObject {
    pub(crate) fn new() -> Id<Self> {
        let (isa, deaths) = (Class::new(None, || Ok(())), immortal(Plain::new(0)));
        let object = Self { isa, deaths, setter: immortal(Chain::default()) };
        let allocation = Box::into_raw(Box::new(Allocation { header: Header::new(), object }));
        allocation.expose_provenance();
        // SAFETY: it starts with one reference.
        unsafe { Id::adopt(&(*allocation).object) }
    }

    pub(crate) fn address(&self) -> usize {
        ptr::from_ref(self).addr()
    }

    fn memory(&self) -> *mut u8 {
        ptr::with_exposed_provenance_mut(self.address())
    }

    pub(crate) fn isa(&self) -> &'static Class {
        self.isa
    }

    fn class(&self) -> &'static Class {
        self.isa
    }

    fn stored_isa(&self) -> Option<&'static Class> {
        Some(self.isa)
    }

    /// The steps of the real `destroy_as`.
    ///
    /// # Safety
    /// The count has just reached zero.
    unsafe fn destroy(&self) {
        let (layout, offset) = self.isa.allocation;
        // SAFETY: the caller's promise.
        unsafe {
            let (header, memory) = (Header::of(self), self.memory().sub(offset));
            header.mark_dying();
            self.deaths.set(self.deaths.get() + 1);
            match header.existing_side() {
                None => std::alloc::dealloc(memory, layout),
                Some(side) => SideTable::close(side, memory, layout),
            }
        }
    }
}

pub(crate) trait ObjectType: 'static {
    const COUNTING: Counting = Counting::Atomic;

    fn as_object(&self) -> &AnyObject;
    fn from_object(object: &AnyObject) -> &Self;
}

impl ObjectType for AnyObject {
    fn as_object(&self) -> &AnyObject {
        self
    }

    fn from_object(object: &AnyObject) -> &Self {
        object
    }
}

pub(crate) struct Id<T: ObjectType + ?Sized>(NonNull<T>);

impl<T: ObjectType + ?Sized> Id<T> {
    /// # Safety
    /// The caller gives up a reference.
    pub(crate) unsafe fn adopt(object: &AnyObject) -> Self {
        Self(T::from_object(object).into())
    }
}

impl<T: ObjectType + ?Sized> Deref for Id<T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: our reference keeps it.
        unsafe { self.0.as_ref() }
    }
}

impl<T: ObjectType + ?Sized> Clone for Id<T> {
    fn clone(&self) -> Self {
        // SAFETY: every object is counted atomically.
        unsafe { self.as_object().increment(T::COUNTING) };
        Self(self.0)
    }
}

impl<T: ObjectType + ?Sized> Drop for Id<T> {
    fn drop(&mut self) {
        // SAFETY: we own a reference. After a failure, loom takes no more operations.
        unsafe {
            if !std::thread::panicking() && self.as_object().decrement(T::COUNTING) {
                self.as_object().destroy();
            }
        }
    }
}
