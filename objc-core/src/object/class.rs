//! The class structure and the isa and superclass graph.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::{fmt, iter, ptr};

use super::flags::AtomicFlags;
use super::uses::UseCount;
use super::{AnyObject, Cache, Constraint, Extends, Flags, Immortal, InstanceLayout, Object, ObjectType, StaticClass};
use crate::sync::{AtomicPtr, AtomicU32, Ordering, Published};
use crate::upcalls::Implementation;

/// A class or a metaclass. It is an object too, and lives for the rest of the process.
///
/// Instance methods live in the class and class methods in its metaclass, which is `class.isa()`.
///
/// ```
/// # use objc_core::prelude::*;
/// let class = Class::named("NSError")?;
/// assert_eq!((class, class.superclass()), (NSError::class(), Some(NSObject::class())));
/// assert!(class.isa().is_metaclass());
///
/// let error: Id<NSError> = msg_send![class, new];
/// assert!(error.is_thread_safe() && class.is_thread_safe());
/// # Ok::<(), objc_core::Error>(())
/// ```
// The first, second and fifth words are where clang's `gnustep-2` ABI has them.
#[repr(C)]
pub struct Class {
    isa: AtomicPtr<Class>,
    /// This and `depth` change only if C moves the class, while nothing else uses it.
    superclass: AtomicPtr<Class>,
    pub(crate) cache: Cache,
    flags: AtomicFlags,
    /// The declared classes among this one's ancestors, root first, which makes a downcast one comparison.
    lineage: &'static [&'static StaticClass],
    instance_layout: AtomicPtr<InstanceLayout>,
    name: &'static str,
    /// The class of the pair: `self`, unless this is the metaclass.
    instance_class: *const Class,
    depth: AtomicU32,
    /// Where the registry keeps this class's tables. It is read and written under the runtime lock.
    pub(crate) index: AtomicU32,
    /// What still needs a [disposable](Flags::DISPOSABLE) class.
    pub(super) uses: UseCount,
    /// The class's own `#[objc_dealloc]` method.
    pub(crate) finalizer: Published<Implementation>,
}

#[cfg(not(loom))]
const _: () = {
    assert!(size_of::<Class>() <= 17 * size_of::<usize>(), "a class must fit the structure that clang emits");
    assert!(std::mem::offset_of!(Class, cache) == 2 * size_of::<usize>(), "`objc_msgSend` reads the cache");
    assert!(std::mem::offset_of!(Class, flags) == 4 * size_of::<usize>());
};

// SAFETY: the raw pointer leads to an immortal class and never changes; all else is atomic or immutable.
unsafe impl Sync for Class {}
// SAFETY: a class is `Sync`, and is never dropped.
unsafe impl Send for Class {}
impl RefUnwindSafe for Class {}
impl UnwindSafe for Class {}

/// What a class pair is built from.
pub(crate) struct Blueprint {
    pub(crate) name: &'static str,
    pub(crate) superclass: Option<&'static Class>,
    pub(crate) instance_layout: &'static InstanceLayout,
    pub(crate) flags: Flags,
    pub(crate) declared: Option<&'static StaticClass>,
}

impl Blueprint {
    /// Room for a class or metaclass.
    pub(crate) fn allocate() -> *mut Class {
        Box::into_raw(Box::<Class>::new_uninit()).cast()
    }

    /// Builds the class and its metaclass, whose tables are at `indices`.
    ///
    /// # Safety
    /// `instance_layout` extends the superclass's, and a declared class is built once, with its declared superclass.
    /// The places are unshared and never freed.
    pub(crate) unsafe fn build(self, [class, metaclass]: [*mut Class; 2], indices: [u32; 2]) -> &'static Class {
        class.expose_provenance();
        metaclass.expose_provenance();

        let inherited_lineage = self.superclass.map_or(&[][..], Class::lineage);
        let lineage = self.declared.map_or(inherited_lineage, |own| [inherited_lineage, &[own]].concat().leak());
        // A class from Rust allocates with a header, whatever its superclass does.
        let is_from_rust = !self.flags.intersects(Flags::OBJC | Flags::GENERATED);
        let heritable = if is_from_rust { Flags::INHERITED } else { Flags::INHERITED | Flags::HEADERLESS };
        let inherited_flags = self.superclass.map_or(Flags::ATOMIC, |superclass| superclass.flags() & heritable);
        let super_metaclass = self.superclass.map(|superclass| superclass.isa());
        let part = |isa: *const Class, superclass: *const Class, flags: Flags, lineage, depth, index| Class {
            isa: AtomicPtr::new(isa.cast_mut()),
            superclass: AtomicPtr::new(superclass.cast_mut()),
            cache: Cache::empty(),
            flags: AtomicFlags::new(flags),
            lineage,
            instance_layout: AtomicPtr::new(ptr::from_ref(self.instance_layout).cast_mut()),
            name: self.name,
            instance_class: class,
            depth: AtomicU32::new(depth),
            index: AtomicU32::new(index),
            uses: UseCount::new(),
            finalizer: Published::new(),
        };
        let class_part = part(
            metaclass,
            self.superclass.map_or(ptr::null(), ptr::from_ref),
            self.flags | inherited_flags,
            lineage,
            self.superclass.map_or(0, |superclass| superclass.depth() + 1),
            indices[0],
        );
        // The root metaclass closes the loop: it is its own isa, and inherits from the root class.
        let metaclass_part = part(
            super_metaclass.map_or(metaclass.cast_const(), |meta| ptr::from_ref(meta.isa())),
            super_metaclass.map_or(class.cast_const(), ptr::from_ref),
            Flags::METACLASS | Flags::THREAD_SAFE | Flags::UNCOUNTED,
            super_metaclass.map_or(lineage, Class::lineage),
            class_part.depth() + 1,
            indices[1],
        );
        // SAFETY: the places have room for a class, and nothing else uses them.
        unsafe {
            class.write(class_part);
            metaclass.write(metaclass_part);
            &*class
        }
    }
}

impl Class {
    /// The name, which a class and its metaclass share.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The superclass. A root class has none, and the root metaclass has the root class.
    #[inline]
    pub fn superclass(&self) -> Option<&'static Class> {
        // Relaxed: no other thread uses a class while it moves.
        // SAFETY: null or an immortal class.
        unsafe { self.superclass.load(Ordering::Relaxed).as_ref() }
    }

    /// Whether this is the metaclass of its pair.
    #[inline]
    pub fn is_metaclass(&self) -> bool {
        self.has(Flags::METACLASS)
    }

    /// Whether `other` is this class or one of its ancestors.
    pub fn is_subclass_of(&self, other: &Class) -> bool {
        let steps = self.depth().checked_sub(other.depth());
        steps.and_then(|steps| self.ancestors().nth(steps as usize)) == Some(other)
    }

    /// Whether instances may be used from several threads. The class itself always may.
    #[inline]
    pub fn is_thread_safe(&self) -> bool {
        self.has(Flags::THREAD_SAFE)
    }

    /// The size of an instance in bytes, `isa` included, rounded up to a word.
    pub fn instance_size(&self) -> usize {
        if self.is_metaclass() {
            size_of::<Class>()
        } else {
            self.instance_layout().size().next_multiple_of(size_of::<usize>())
        }
    }

    /// This class and those above it, nearest first.
    pub(crate) fn ancestors(&self) -> impl Iterator<Item = &'static Class> + use<> {
        iter::successors(Some(self.immortal()), |class| class.superclass())
    }

    #[inline(always)]
    pub(crate) fn instance_layout(&self) -> &'static InstanceLayout {
        // Relaxed: it changes only before registration, whose lock publishes the class.
        // SAFETY: instance layouts are never freed.
        unsafe { &*self.instance_layout.load(Ordering::Relaxed) }
    }

    /// # Safety
    /// The class is unregistered and unshared, and `instance_layout` extends the one that it has.
    pub(crate) unsafe fn set_instance_layout(&self, instance_layout: &'static InstanceLayout) {
        self.instance_layout.store(ptr::from_ref(instance_layout).cast_mut(), Ordering::Relaxed);
    }

    /// How an error names an object with this isa.
    pub(crate) fn describe_instance(&self) -> String {
        let origin = match self.without_generated().has(Flags::SUPERSEDED) {
            _ if !self.is_own() => " of another copy of the runtime",
            true => " from before its plug-in was reloaded",
            false => "",
        };
        let kind = if self.is_metaclass() { "the class" } else { "an instance of" };
        format!("{kind} {}{origin}", self.without_generated())
    }

    pub(crate) fn depth(&self) -> u32 {
        // Relaxed: as in `superclass`.
        self.depth.load(Ordering::Relaxed)
    }

    /// Changes the superclass. `moved` is this class and those below it, each after its superclass.
    ///
    /// # Safety
    /// The instances fit `superclass`, and no other thread uses any of `moved`.
    pub(crate) unsafe fn move_under(&self, superclass: &'static Class, moved: &[&Class]) {
        // Relaxed: as in `superclass`.
        self.superclass.store(ptr::from_ref(superclass).cast_mut(), Ordering::Relaxed);
        for class in moved {
            class.depth.store(class.superclass().map_or(0, |above| above.depth() + 1), Ordering::Relaxed);
            if class.is_metaclass() {
                // SAFETY: every root metaclass has the layout of a class.
                unsafe { class.store_isa(superclass.isa()) };
            }
        }
    }

    /// Whether the two descend from the same declared classes.
    pub(crate) fn has_lineage_of(&self, other: &Self) -> bool {
        self.lineage.last().map(|class| class.address()) == other.lineage.last().map(|class| class.address())
    }

    #[inline]
    pub(crate) fn instance_class(&self) -> &'static Class {
        // SAFETY: an immortal class.
        unsafe { &*self.instance_class }
    }

    pub(crate) fn without_generated(&self) -> &'static Class {
        self.superclass().filter(|_| self.has(Flags::GENERATED)).unwrap_or(self.immortal())
    }

    #[inline]
    pub(crate) fn without_hidden(&self) -> &'static Class {
        self.ancestors().find(|class| !class.has(Flags::HIDDEN)).unwrap_or(self.immortal())
    }

    /// The declaration of this very class, unless it was made at run time.
    pub(crate) fn declared(&self) -> Option<&'static StaticClass> {
        self.lineage.last().copied().filter(|storage| storage.built() == Some(self))
    }

    #[inline(always)]
    pub(crate) fn lineage(&self) -> &'static [&'static StaticClass] {
        self.lineage
    }

    #[inline(always)]
    pub(crate) fn immortal(&self) -> &'static Class {
        // SAFETY: `Blueprint::build` makes every class, and none is freed.
        unsafe { &*ptr::from_ref(self) }
    }

    #[inline(always)]
    pub(super) fn flags(&self) -> Flags {
        self.flags.get()
    }

    /// Whether any of `flags` is set.
    #[inline(always)]
    pub(crate) fn has(&self, flags: Flags) -> bool {
        self.flags().intersects(flags)
    }

    /// Whether all of `set` and none of `clear` are set.
    #[inline(always)]
    pub(crate) fn has_only(&self, set: Flags, clear: Flags) -> bool {
        self.flags() & (set | clear) == set
    }

    pub(crate) fn set(&self, flags: Flags) {
        self.flags.set(flags);
    }

    pub(crate) fn clear(&self, flags: Flags) {
        self.flags.clear(flags);
    }
}

impl Deref for Class {
    type Target = AnyObject;

    #[inline(always)]
    fn deref(&self) -> &AnyObject {
        self.as_object()
    }
}

// SAFETY: a class starts with its isa.
unsafe impl Object for Class {
    #[inline(always)]
    fn as_object(&self) -> &AnyObject {
        // SAFETY: a class is an object that never dies; `Blueprint::build` exposed it.
        unsafe { AnyObject::at(ptr::from_ref(self).addr()) }
    }
}

// SAFETY: exactly the classes have a metaclass as their isa.
unsafe impl ObjectType for Class {
    type Ref<'a> = &'static Class;
    const CONSTRAINT: Constraint = Constraint::flagged::<Self>(Flags::METACLASS);
    const MAY_BE_TAGGED: bool = false;

    #[inline(always)]
    unsafe fn __from_object(object: &AnyObject) -> &Self {
        // SAFETY: the constraint admits only classes.
        unsafe { &*object.memory().cast() }
    }
}

// SAFETY: no class is freed.
unsafe impl Immortal for Class {}
// SAFETY: it is itself.
unsafe impl Extends<Class> for Class {}
// SAFETY: it is an object.
unsafe impl Extends<AnyObject> for Class {}

impl PartialEq for Class {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}

impl Eq for Class {}

impl Hash for Class {
    fn hash<H: Hasher>(&self, state: &mut H) {
        ptr::hash(self, state);
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl fmt::Debug for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({:?})", if self.is_metaclass() { "Metaclass" } else { "Class" }, self.name)
    }
}
