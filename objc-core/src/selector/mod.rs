//! Selectors: interned message names.

mod family;
mod site;
mod table;

use std::ffi::{CStr, c_void};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ptr::{self, NonNull};

pub use family::Family;
pub use site::Site;
use table::Record;

use crate::sync::Ordering;
use crate::sync::statics::AtomicPtr;

/// Wide enough that a program with 50,000 selectors finds most in one or two steps.
static TABLE: [AtomicPtr<Record>; 16384] = [const { AtomicPtr::new(ptr::null_mut()) }; _];

/// The name of a message, such as `moveTo:y:`. Equal names give equal selectors, which compare in one instruction.
///
/// ```
/// # use objc_core::prelude::*;
/// assert_eq!(sel!(moveTo:y:), Sel::register("moveTo:y:"));
/// ```
#[derive(Clone, Copy)]
#[repr(transparent)]
// A raw pointer, since clippy would take a reference to a record's atomics for a key that can change.
pub struct Sel(NonNull<Record>);

// SAFETY: it stands for a `&'static Record`.
unsafe impl Send for Sel {}
// SAFETY: a record's name never changes, and the rest of it is atomic.
unsafe impl Sync for Sel {}

impl Sel {
    /// The selector with this name, which is kept for the life of the process. Any text is a name.
    ///
    /// # Panics
    /// If the name has 4 GiB or more.
    pub fn register(name: &str) -> Self {
        Self(table::intern(&TABLE, name).into())
    }

    /// The selector with this name, if one has been registered. Unlike [`register`](Self::register) it keeps nothing,
    /// so it suits names that arrive as data.
    ///
    /// ```
    /// # use objc_core::prelude::*;
    /// assert_eq!(Sel::lookup("neverNamed"), None);
    /// let selector = Sel::register("named");
    /// assert_eq!(Sel::lookup("named"), Some(selector));
    /// ```
    pub fn lookup(name: &str) -> Option<Self> {
        table::find(&TABLE, name).map(|record| Self(record.into()))
    }

    /// The name, colons included.
    pub fn name(self) -> &'static str {
        self.record().name()
    }

    /// How many arguments the message takes: one for each colon.
    pub fn argument_count(self) -> usize {
        self.name().bytes().filter(|byte| *byte == b':').count()
    }

    /// The selector that a C `SEL` stands for. Objective-C code has many for one name, and each holds the identity.
    ///
    /// # Safety
    /// `selector` is null or points at a word that holds a selector's identity.
    #[inline(always)]
    pub(crate) unsafe fn from_c(selector: *const c_void) -> Option<Self> {
        // SAFETY: the word holds an identity, which is the address of a record and so a valid `Sel`.
        unsafe { selector.cast::<Self>().as_ref() }.copied()
    }

    /// # Safety
    /// `identity` came from [`as_ptr`](Self::as_ptr).
    #[inline(always)]
    pub(crate) unsafe fn from_identity(identity: *const ()) -> Self {
        // SAFETY: `as_ptr` gives the address of a record, which is never null.
        Self(unsafe { NonNull::new_unchecked(identity.cast_mut()) }.cast())
    }

    #[inline(always)]
    fn record(self) -> &'static Record {
        // SAFETY: records are never freed.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    pub(crate) fn as_ptr(self) -> *const c_void {
        self.0.as_ptr().cast()
    }

    pub(crate) fn c_name(self) -> &'static CStr {
        self.record().c_name()
    }

    #[inline]
    pub(crate) fn identity(self) -> usize {
        self.0.addr().get()
    }

    pub(crate) fn family(self) -> Family {
        self.record().family
    }

    /// Whether sending or defining this message could corrupt a reference count.
    #[inline]
    pub(crate) fn is_reserved(self) -> bool {
        self.record().is_reserved
    }

    pub(crate) fn takes_zone(self) -> bool {
        matches!(self.name(), "allocWithZone:" | "copyWithZone:" | "mutableCopyWithZone:")
    }

    /// The messages that `new` is made of.
    pub(crate) const PARTS_OF_NEW: [&str; 4] = ["new", "alloc", "allocWithZone:", "init"];

    pub(crate) fn is_part_of_new(self) -> bool {
        self.family() != Family::None && Self::PARTS_OF_NEW.contains(&self.name())
    }

    /// Whether any class has had a method of this name; if not, no hierarchy needs searching.
    pub(crate) fn is_defined(self) -> bool {
        // Relaxed: read and written only under the runtime lock.
        self.record().defined.load(Ordering::Relaxed)
    }

    /// Whether any class has cached something about it; if not, no cache needs revising.
    pub(crate) fn is_cached(self) -> bool {
        // Relaxed: as in `is_defined`.
        self.record().cached.load(Ordering::Relaxed)
    }

    pub(crate) fn mark_cached(self) {
        // Relaxed: as in `is_defined`.
        self.record().cached.store(true, Ordering::Relaxed);
    }

    pub(crate) fn mark_defined(self) {
        // Relaxed: as in `is_defined`.
        self.record().defined.store(true, Ordering::Relaxed);
    }
}

impl PartialEq for Sel {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Sel {}

impl Hash for Sel {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl fmt::Display for Sel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Sel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "@selector({})", self.name().escape_debug())
    }
}
