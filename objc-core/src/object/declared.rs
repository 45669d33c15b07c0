//! What `#[objc_class]` emits for a struct: static storage for its class, and a stand-in for its superclass.

use std::alloc::Layout;
use std::any::TypeId;
use std::cell::UnsafeCell;
use std::marker::{PhantomData, PhantomPinned};
use std::mem::{ManuallyDrop, MaybeUninit};
use std::panic::{Location, RefUnwindSafe};

use super::lifecycle::{Destructor, destroy_declared, drop_levels};
use super::types::ThreadSafe;
use super::{AnyObject, Class, Counting, DefaultBuilder, Level, Threading};
use crate::above;
use crate::error::{OrRaise, type_name};
use crate::sync::{AtomicBool, Ordering};

/// The first field of a declared class `T`: the `isa` and everything inherited.
///
/// It has no safe constructor and no drop glue. Naming `T` keeps two `Drop` impls from swapping theirs.
#[repr(C)]
pub struct Inherited<T: Level> {
    storage: UnsafeCell<MaybeUninit<Overlay<T::Super, T::IsaWord>>>,
    marker: PhantomData<(*mut T, PhantomPinned)>,
}

#[repr(C)]
union Overlay<Superclass, IsaWord> {
    superclass: ManuallyDrop<Superclass>,
    _isa: ManuallyDrop<IsaWord>,
}

// SAFETY: every field of every level of a thread-safe class is checked to be `Send + Sync`.
unsafe impl<T: Level<Threading: ThreadSafe>> Sync for Inherited<T> {}
// SAFETY: as for `Sync`.
unsafe impl<T: Level<Threading: ThreadSafe>> Send for Inherited<T> {}
impl<T: Level<Super: RefUnwindSafe>> RefUnwindSafe for Inherited<T> {}

impl<T: Level> Inherited<T> {
    /// # Safety
    /// As for [`Level::assemble`].
    #[inline(always)]
    pub unsafe fn new(fields: <T::Super as Level>::Fields) -> Self {
        // SAFETY: the caller's promise.
        let superclass = ManuallyDrop::new(unsafe { T::Super::assemble(fields) });
        Self { storage: UnsafeCell::new(MaybeUninit::new(Overlay { superclass })), marker: PhantomData }
    }

    /// The object as its superclass.
    #[inline(always)]
    pub fn get(&self) -> &T::Super {
        // SAFETY: `new` wrote it, and it is dropped only after the level that holds this.
        unsafe { &*self.storage.get().cast() }
    }
}

/// A declared class's place in memory, filled on first use.
#[repr(C)]
pub struct StaticClass {
    class: UnsafeCell<MaybeUninit<Class>>,
    built: AtomicBool,
    pub(crate) declaration: ClassDeclaration,
}

// SAFETY: `class` is written once, under the runtime lock, before `built` publishes it.
unsafe impl Sync for StaticClass {}

impl StaticClass {
    /// # Safety
    /// The result is the static that `Level::STORAGE` names for the declared type.
    pub const unsafe fn new(declaration: ClassDeclaration) -> Self {
        Self { class: UnsafeCell::new(MaybeUninit::uninit()), built: AtomicBool::new(false), declaration }
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) fn get(&'static self) -> &'static Class {
        self.built().unwrap_or_else(|| above::realize(self).or_raise())
    }

    #[inline(always)]
    pub(crate) fn built(&'static self) -> Option<&'static Class> {
        // Acquire: pairs with the release in `publish`.
        // SAFETY: published, so written.
        self.built.load(Ordering::Acquire).then(|| unsafe { &*self.as_ptr() })
    }

    /// # Safety
    /// The class has been built here.
    pub(crate) unsafe fn publish(&self) {
        self.built.store(true, Ordering::Release);
    }

    #[inline(always)]
    pub(crate) fn as_ptr(&self) -> *mut Class {
        self.class.get().cast()
    }
}

pub struct ClassDeclaration {
    pub(crate) name: &'static str,
    pub(crate) location: &'static Location<'static>,
    pub(crate) superclass: Option<&'static StaticClass>,
    pub(crate) thread_safe: bool,
    pub(crate) fields: fn() -> Vec<DeclaredField>,
    pub(super) id: TypeId,
    pub(super) layout: Layout,
    pub(super) default_builder: fn() -> Option<DefaultBuilder>,
    pub(super) drop_levels: unsafe fn(&AnyObject),
    pub(super) destroy: Destructor,
}

impl ClassDeclaration {
    /// `default_builder` must build a `T`; it is a function because only the declaring code can tell whether the
    /// fields have a `Default`.
    #[track_caller]
    pub const fn of<T: Level>(
        name: &'static str,
        default_builder: fn() -> Option<DefaultBuilder>,
        fields: fn() -> Vec<DeclaredField>,
    ) -> Self {
        Self {
            name,
            location: Location::caller(),
            superclass: T::Super::STORAGE,
            thread_safe: matches!(T::Threading::COUNTING, Counting::Atomic),
            fields,
            id: TypeId::of::<T>(),
            layout: Layout::new::<T>(),
            default_builder,
            drop_levels: drop_levels::<T>,
            destroy: destroy_declared::<T>,
        }
    }
}

/// A field of a declared class, for introspection.
pub struct DeclaredField {
    pub(crate) name: &'static str,
    pub(crate) offset: usize,
    pub(crate) size: usize,
    pub(crate) rust_type: String,
    pub(crate) encoding: String,
}

impl DeclaredField {
    pub fn new<F>(name: &'static str, offset: usize, encoding: String) -> Self {
        Self { name, offset, size: size_of::<F>(), rust_type: type_name::<F>(), encoding }
    }
}
