//! The class structure and the isa and superclass graph.

use std::hash::{Hash, Hasher};
use std::ops::{BitOr, Deref};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::OnceLock;
use std::{fmt, iter, ptr};

use super::{AnyObject, Cache, Constraint, Extends, Immortal, Object, ObjectType, Shape, StaticClass};
use crate::above::Implementation;
use crate::sync::{AtomicPtr, AtomicUsize, Ordering};

/// A class or a metaclass. It is an object too, and lives for the rest of the process.
///
/// Instance methods live in the class and class methods in its metaclass, which is `class.isa()`.
// The first, second and fifth words are where clang's `gnustep-2` ABI has them.
#[repr(C)]
pub struct Class {
    isa: AtomicPtr<Class>,
    superclass: *const Class,
    pub(crate) cache: Cache,
    flags: AtomicUsize,
    /// The declared classes among this one's ancestors, root first, which makes a downcast one comparison.
    lineage: &'static [&'static StaticClass],
    shape: AtomicPtr<Shape>,
    name: &'static str,
    /// The class of the pair: `self`, unless this is the metaclass.
    instance_class: *const Class,
    depth: u32,
    /// Where the runtime keeps this class's tables.
    pub(crate) index: u32,
    /// The `#[objc_dealloc]` method of this level.
    pub(crate) finalizer: OnceLock<&'static Implementation>,
}

const _: () = {
    assert!(size_of::<Class>() <= 17 * size_of::<usize>(), "a class must fit the structure that clang emits");
    assert!(std::mem::offset_of!(Class, flags) == 4 * size_of::<usize>());
};

// SAFETY: the raw pointers lead to immortal classes and never change; all else is atomic or immutable.
unsafe impl Sync for Class {}
// SAFETY: as for `Sync`.
unsafe impl Send for Class {}
impl RefUnwindSafe for Class {}
impl UnwindSafe for Class {}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Flags(usize);

impl Flags {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const METACLASS: Self = Self(1 << 0);
    pub(crate) const THREAD_SAFE: Self = Self(1 << 1);
    /// Instances have no header: they are classes or static objects.
    pub(crate) const UNCOUNTED: Self = Self(1 << 2);
    pub(crate) const TAGGED: Self = Self(1 << 3);
    /// The runtime made this subclass to hook or observe single objects.
    pub(crate) const GENERATED: Self = Self(1 << 4);
    pub(crate) const DISPOSED: Self = Self(1 << 5);
    /// This class or an ancestor has a finalizer.
    pub(crate) const FINALIZES: Self = Self(1 << 6);
    /// `new`, `alloc` and `init` are still `NSObject`'s own, so `new()` need not send them.
    pub(crate) const PLAIN_NEW: Self = Self(1 << 7);
    /// `+initialize` has finished. Compiled code tests this bit.
    pub(crate) const INITIALIZED: Self = Self(1 << 8);
    pub(crate) const UNREGISTERED: Self = Self(1 << 9);
    /// Instances are `Protocol` structures.
    pub(crate) const PROTOCOL: Self = Self(1 << 10);

    /// Classes that take no new instance, subclass or `set_class`.
    pub(crate) const CLOSED: Self =
        Self(Self::UNCOUNTED.0 | Self::TAGGED.0 | Self::GENERATED.0 | Self::DISPOSED.0 | Self::UNREGISTERED.0);
    const INHERITED: Self = Self(Self::THREAD_SAFE.0 | Self::FINALIZES.0 | Self::PLAIN_NEW.0);
}

impl BitOr for Flags {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What a class pair is built from.
pub(crate) struct Blueprint {
    pub(crate) name: &'static str,
    pub(crate) superclass: Option<&'static Class>,
    pub(crate) shape: &'static Shape,
    pub(crate) flags: Flags,
    pub(crate) declared: Option<&'static StaticClass>,
}

impl Blueprint {
    /// Builds the class, in its static storage if it is declared, and its metaclass. Their tables are at `index`
    /// and the one after.
    ///
    /// # Safety
    /// `shape` extends the superclass's, and a declared class is built once, with its declared superclass.
    pub(crate) unsafe fn build(self, index: u32) -> &'static Class {
        let allocate = || Box::into_raw(Box::<Class>::new_uninit()).cast::<Class>();
        let (class, metaclass) = (self.declared.map_or_else(allocate, StaticClass::as_ptr), allocate());
        class.expose_provenance();
        metaclass.expose_provenance();

        let inherited_lineage = self.superclass.map_or(&[][..], Class::lineage);
        let lineage = self.declared.map_or(inherited_lineage, |own| [inherited_lineage, &[own]].concat().leak());
        let inherited_flags = self.superclass.map_or(0, |s| s.flags.load(Ordering::Relaxed) & Flags::INHERITED.0);
        let super_metaclass = self.superclass.map(|superclass| superclass.isa());
        let part = |isa: *const Class, superclass, flags: Flags, lineage, depth, index| Class {
            isa: AtomicPtr::new(isa.cast_mut()),
            superclass,
            cache: Cache::empty(),
            flags: AtomicUsize::new(flags.0),
            lineage,
            shape: AtomicPtr::new(ptr::from_ref(self.shape).cast_mut()),
            name: self.name,
            instance_class: class,
            depth,
            index,
            finalizer: OnceLock::new(),
        };
        let class_part = part(
            metaclass,
            self.superclass.map_or(ptr::null(), ptr::from_ref),
            self.flags | Flags(inherited_flags),
            lineage,
            self.superclass.map_or(0, |superclass| superclass.depth + 1),
            index,
        );
        // The root metaclass closes the loop: it is its own isa, and inherits from the root class.
        let metaclass_part = part(
            super_metaclass.map_or(metaclass.cast_const(), |meta| ptr::from_ref(meta.isa())),
            super_metaclass.map_or(class.cast_const(), ptr::from_ref),
            Flags::METACLASS | Flags::THREAD_SAFE | Flags::UNCOUNTED,
            super_metaclass.map_or(lineage, Class::lineage),
            class_part.depth + 1,
            index + 1,
        );
        // SAFETY: both places are unwritten, unshared and never freed.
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
        // SAFETY: null or an immortal class.
        unsafe { self.superclass.as_ref() }
    }

    /// Whether this is the metaclass of its pair.
    #[inline]
    pub fn is_metaclass(&self) -> bool {
        self.has(Flags::METACLASS)
    }

    /// Whether `other` is this class or one of its ancestors.
    pub fn is_subclass_of(&self, other: &Class) -> bool {
        let steps = self.depth.checked_sub(other.depth);
        steps.and_then(|steps| self.ancestors().nth(steps as usize)) == Some(other)
    }

    /// Whether instances may be used from several threads.
    #[inline]
    pub fn is_thread_safe(&self) -> bool {
        self.has(Flags::THREAD_SAFE)
    }

    /// The size of an instance in bytes, `isa` included, rounded up to a word.
    pub fn instance_size(&self) -> usize {
        if self.is_metaclass() { size_of::<Class>() } else { self.shape().size().next_multiple_of(size_of::<usize>()) }
    }

    /// This class and those above it, nearest first.
    pub(crate) fn ancestors(&self) -> impl Iterator<Item = &'static Class> + use<> {
        iter::successors(Some(self.immortal()), |class| class.superclass())
    }

    #[inline(always)]
    pub(crate) fn shape(&self) -> &'static Shape {
        // Relaxed: it changes only before registration, whose lock publishes the class.
        // SAFETY: shapes are never freed.
        unsafe { &*self.shape.load(Ordering::Relaxed) }
    }

    /// # Safety
    /// The class is unregistered and unshared, and `shape` extends the one that it has.
    pub(crate) unsafe fn set_shape(&self, shape: &'static Shape) {
        self.shape.store(ptr::from_ref(shape).cast_mut(), Ordering::Relaxed);
    }

    /// How an error names an object with this isa.
    pub(crate) fn describe_instance(&self) -> String {
        if self.is_metaclass() {
            format!("the class {self}")
        } else {
            format!("an instance of {}", self.without_generated())
        }
    }

    pub(crate) fn depth(&self) -> u32 {
        self.depth
    }

    #[inline]
    pub(crate) fn instance_class(&self) -> &'static Class {
        // SAFETY: an immortal class.
        unsafe { &*self.instance_class }
    }

    pub(crate) fn without_generated(&self) -> &'static Class {
        self.superclass().filter(|_| self.has(Flags::GENERATED)).unwrap_or(self.immortal())
    }

    /// The declaration of this very class, unless it was made at run time.
    pub(crate) fn declared(&self) -> Option<&'static StaticClass> {
        self.lineage.last().copied().filter(|storage| ptr::eq(storage.as_ptr(), self))
    }

    #[inline(always)]
    pub(super) fn lineage(&self) -> &'static [&'static StaticClass] {
        self.lineage
    }

    #[inline(always)]
    pub(crate) fn immortal(&self) -> &'static Class {
        // SAFETY: `Blueprint::build` makes every class, and none is freed.
        unsafe { &*ptr::from_ref(self) }
    }

    /// Whether any of `flags` is set.
    #[inline(always)]
    pub(crate) fn has(&self, flags: Flags) -> bool {
        // Acquire: pairs with the release in `set`, so what `+initialize` did is seen.
        self.flags.load(Ordering::Acquire) & flags.0 != 0
    }

    /// Whether all of `set` and none of `clear` are set.
    #[inline(always)]
    pub(crate) fn has_only(&self, set: Flags, clear: Flags) -> bool {
        // Acquire: as in `has`.
        self.flags.load(Ordering::Acquire) & (set | clear).0 == set.0
    }

    pub(crate) fn set(&self, flags: Flags) {
        self.flags.fetch_or(flags.0, Ordering::Release);
    }

    pub(crate) fn clear(&self, flags: Flags) {
        // Relaxed: a cleared flag publishes nothing.
        self.flags.fetch_and(!flags.0, Ordering::Relaxed);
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
        // SAFETY: as above; `Blueprint::build` exposed it.
        unsafe { AnyObject::at(ptr::from_ref(self).addr()) }
    }
}

// SAFETY: exactly the classes have a metaclass as their isa.
unsafe impl ObjectType for Class {
    type Ref<'a> = &'static Class;
    const CONSTRAINT: Constraint = Constraint::flagged::<Self>(Flags::METACLASS);
    const MAY_BE_TAGGED: bool = false;

    #[inline(always)]
    unsafe fn from_object(object: &AnyObject) -> &Self {
        // SAFETY: the caller's promise.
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
