//! What `#[objc_class]` emits for a struct: a static that describes its class, and a stand-in for its superclass.

use std::alloc::Layout;
use std::any::Any;
use std::cell::UnsafeCell;
use std::fmt;
use std::marker::{PhantomData, PhantomPinned};
use std::mem::{ManuallyDrop, MaybeUninit};
use std::panic::{Location, RefUnwindSafe};
use std::ptr;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};

use super::destruction::{Destructor, destroy_declared, drop_fields};
use super::types::ThreadSafe;
use super::{AnyObject, Class, ClassType, Counting, DeclaredClass, DefaultBuilder, Threading};
use crate::error::{OrRaise, type_name};
use crate::sync::Published;
use crate::upcalls;

/// The first field of a declared class `T`: the `isa` and everything inherited.
///
/// It has no safe constructor and no drop glue. Naming `T` keeps two `Drop` impls from swapping theirs.
#[repr(C)]
pub struct Inherited<T: DeclaredClass> {
    storage: UnsafeCell<MaybeUninit<Overlay<T>>>,
    marker: PhantomData<(*mut T, PhantomPinned)>,
}

#[repr(C)]
union Overlay<T: DeclaredClass> {
    superclass: ManuallyDrop<T::Super>,
    _isa: ManuallyDrop<T::IsaWord>,
    _objc_ivars: ManuallyDrop<T::Room>,
}

/// The room that a subclass leaves for an instance of an Objective-C class.
#[repr(C, align(16))]
pub struct Reserved<const BYTES: usize>([u8; BYTES]);

// SAFETY: every field of a thread-safe class and its superclasses is checked to be `Send + Sync`.
unsafe impl<T: DeclaredClass<Threading: ThreadSafe>> Sync for Inherited<T> {}
// SAFETY: the fields of a thread-safe class and of its superclasses are all `Send`.
unsafe impl<T: DeclaredClass<Threading: ThreadSafe>> Send for Inherited<T> {}
impl<T: DeclaredClass<Super: RefUnwindSafe>> RefUnwindSafe for Inherited<T> {}

impl<T: DeclaredClass> Inherited<T> {
    /// # Safety
    /// As for [`DeclaredClass::assemble`].
    #[inline(always)]
    pub unsafe fn new(fields: <T::Super as DeclaredClass>::Fields) -> Self {
        // SAFETY: the result goes into an object's memory, without being used or dropped.
        let superclass = ManuallyDrop::new(unsafe { T::Super::assemble(fields) });
        Self { storage: UnsafeCell::new(MaybeUninit::new(Overlay { superclass })), marker: PhantomData }
    }

    /// The object as its superclass. This borrows all of it: the result can be downcast, and so must not outlive a
    /// change to a field through the `&mut T` that `Drop` gets.
    #[inline(always)]
    pub fn superclass_of(object: &T) -> &T::Super {
        // SAFETY: a class's struct starts with its superclass, which `new` wrote and which is dropped only after that
        // struct.
        unsafe { &*ptr::from_ref(object).cast() }
    }
}

/// What stands for a declared class from the start, and leads to it once it is built.
pub struct StaticClass {
    /// Null until the class is built.
    class: AtomicPtr<Class>,
    /// Its constructor has run, and the runtime has read the result.
    collected: AtomicBool,
    pub(crate) declaration: ClassDeclaration,
    /// The newest declaration of the same class, if a plug-in that declares it has been reloaded.
    pub(crate) successor: Published<StaticClass>,
    /// The `#[objc_constructed]` function.
    pub(crate) constructed: OnceLock<&'static upcalls::Implementation>,
}

impl StaticClass {
    /// # Safety
    /// The result is the static that `DeclaredClass::STORAGE` names for the declared type.
    pub const unsafe fn new(declaration: ClassDeclaration) -> Self {
        Self {
            class: AtomicPtr::new(ptr::null_mut()),
            collected: AtomicBool::new(false),
            declaration,
            successor: Published::new(),
            constructed: OnceLock::new(),
        }
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) fn get(&'static self) -> &'static Class {
        self.built().unwrap_or_else(|| upcalls::realize(self).or_raise())
    }

    #[inline(always)]
    pub(crate) fn built(&self) -> Option<&'static Class> {
        // Acquire: pairs with the release in `publish`.
        // SAFETY: null or an immortal class.
        unsafe { self.class.load(Ordering::Acquire).as_ref() }
    }

    /// # Safety
    /// Every instance of `class` is one of the declared type.
    pub(crate) unsafe fn publish(&self, class: &'static Class) {
        self.class.store(ptr::from_ref(class).cast_mut(), Ordering::Release);
    }

    /// Whether the two stand for one class, as do the versions of one whose fields a reload has left alone.
    #[inline(always)]
    pub(crate) fn is_same_class(&self, other: &Self) -> bool {
        ptr::eq(self, other)
            || cfg!(feature = "plugins") && self.built().is_some_and(|class| other.built() == Some(class))
    }

    /// The declaration whose `Default`, `Drop` and `Debug` apply.
    #[inline(always)]
    pub(crate) fn newest(&'static self) -> &'static Self {
        self.successor.get().unwrap_or(self)
    }

    /// How many declared classes lead from the root to this one.
    pub(crate) fn height(&self) -> usize {
        std::iter::successors(Some(self), |class| class.declaration.superclass).count()
    }

    pub(crate) fn is_collected(&self) -> bool {
        // Relaxed: it is set under the runtime lock, which a reader takes before acting on it.
        self.collected.load(Ordering::Relaxed)
    }

    pub(crate) fn mark_collected(&self) {
        self.collected.store(true, Ordering::Relaxed);
    }

    pub(crate) fn address(&self) -> usize {
        ptr::from_ref(self).addr()
    }
}

/// What the runtime needs to build a declared class.
pub struct ClassDeclaration {
    pub(crate) name: &'static str,
    pub(crate) location: &'static Location<'static>,
    pub(crate) superclass: Option<&'static StaticClass>,
    pub(crate) thread_safe: bool,
    pub(crate) is_foreign: bool,
    /// The room in front of the class's own fields.
    pub(crate) inherited: Layout,
    pub(crate) fields: fn() -> Vec<DeclaredField>,
    pub(crate) rust_name: fn() -> &'static str,
    pub(crate) layout: Layout,
    pub(crate) needs_drop: bool,
    /// Neither the class nor a superclass has a field, or anything to do when it is dropped.
    pub(super) is_empty: bool,
    pub(super) default_builder: fn() -> Option<DefaultBuilder>,
    pub(crate) drop_fields: unsafe fn(&AnyObject),
    pub(super) destroy: Destructor,
    /// The derived `Debug`, which writes nothing for an object of another class.
    pub(crate) debug: Option<WriteObject>,
    /// What an archive makes instances with.
    pub(crate) restorer: Option<&'static (dyn Any + Sync)>,
}

type WriteObject = fn(&AnyObject, &mut fmt::Formatter<'_>) -> fmt::Result;

impl ClassDeclaration {
    /// `default_builder` must build a `T`; it is a function because only the declaring code can tell whether the
    /// fields have a `Default`.
    #[track_caller]
    pub const fn of<T: DeclaredClass>(
        name: &'static str,
        default_builder: fn() -> Option<DefaultBuilder>,
        fields: fn() -> Vec<DeclaredField>,
    ) -> Self {
        // The macro refuses these, but cannot see what an attribute below it adds.
        assert!(align_of::<T>() >= align_of::<Inherited<T>>(), "a class cannot be `repr(packed)`");
        assert!(T::Super::STORAGE.is_some() || align_of::<T>() == align_of::<AnyObject>(), "a root cannot be aligned");
        Self {
            name,
            location: Location::caller(),
            superclass: T::Super::STORAGE,
            thread_safe: matches!(T::Threading::COUNTING, Counting::Atomic),
            is_foreign: T::IS_FOREIGN,
            inherited: Layout::new::<Inherited<T>>(),
            fields,
            rust_name: std::any::type_name::<T>,
            needs_drop: T::NEEDS_DROP,
            layout: Layout::new::<T>(),
            is_empty: size_of::<T>() == 0 && !T::NEEDS_DROP,
            default_builder,
            drop_fields: drop_fields::<T>,
            destroy: destroy_declared::<T>,
            debug: None,
            restorer: None,
        }
    }

    /// Lets an archive make instances.
    #[must_use]
    pub const fn with_restorer(self, restorer: Option<&'static (dyn Any + Sync)>) -> Self {
        Self { restorer, ..self }
    }

    /// Lets `{:?}` on a handle use the class's derived `Debug`.
    #[must_use]
    pub const fn with_debug<T: ClassType + fmt::Debug>(self) -> Self {
        Self { debug: Some(|object, f| object.downcast_ref().map_or(Ok(()), |object| T::fmt(object, f))), ..self }
    }
}

/// A field of a declared class, for introspection.
#[derive(PartialEq)]
pub struct DeclaredField {
    pub(crate) name: &'static str,
    pub(crate) offset: usize,
    pub(crate) size: usize,
    pub(crate) rust_type: String,
    pub(crate) encoding: String,
}

impl DeclaredField {
    /// A field of type `F`.
    pub fn new<F>(name: &'static str, offset: usize, encoding: String) -> Self {
        Self { name, offset, size: size_of::<F>(), rust_type: type_name::<F>(), encoding }
    }
}
