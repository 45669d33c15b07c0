//! The structures that GCC emits, and clang for `-fobjc-runtime=gcc`. Classes and selectors are named by strings.

use std::cell::UnsafeCell;
use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicPtr, Ordering};
use std::{iter, ptr, slice};

use objc_core::{Class, Imp};

use crate::c::Text;
use crate::loader::emitted::Selector;
use crate::reflection::{GccIvar, GccProtocol};

/// What one source file has.
#[repr(C)]
pub(in crate::loader) struct Module {
    pub(super) version: usize,
    pub(super) size: usize,
    pub(super) file: Text<'static>,
    pub(super) symbols: &'static Symbols,
}

/// The head of a table of the classes, then the categories, and then null or the lists of static instances.
#[repr(C)]
pub(super) struct Symbols {
    _selector_count: usize,
    selectors: *mut Selector,
    classes: u16,
    categories: u16,
}

// SAFETY: the pointer leads into an image, which only the loader writes.
unsafe impl Sync for Symbols {}

/// The address just past `head`, where its items are.
fn after<Head, T>(head: &Head) -> *mut T {
    ptr::with_exposed_provenance_mut(ptr::from_ref(head).expose_provenance() + size_of::<Head>())
}

/// # Safety
/// `first` is null, or starts a list that ends with an item whose first word is null.
unsafe fn until_null<T>(first: *mut T) -> impl Iterator<Item = *mut T> {
    // SAFETY: each item up to the last is there to read.
    let is_item = |item: &*mut T| !item.is_null() && unsafe { *item.cast::<usize>() } != 0;
    iter::successors(Some(first), |item| Some(item.wrapping_add(1))).take_while(is_item)
}

impl Symbols {
    pub(super) fn selectors(&self) -> impl Iterator<Item = *mut Selector> + use<> {
        // SAFETY: only a compiler makes the table, and ends it so.
        unsafe { until_null(self.selectors) }
    }

    pub(super) fn classes(&self) -> &'static [&'static EmittedClass] {
        // SAFETY: only a compiler makes the table, which has so many, in an image that is never unloaded.
        unsafe { slice::from_raw_parts(after(self), self.classes.into()) }
    }

    pub(super) fn categories(&self) -> &'static [&'static Category] {
        // SAFETY: as in `classes`.
        unsafe { slice::from_raw_parts(after::<_, &Category>(self).add(self.classes.into()), self.categories.into()) }
    }

    pub(super) fn statics(&self) -> impl Iterator<Item = &'static Statics> + use<> {
        let index = usize::from(self.classes) + usize::from(self.categories);
        // SAFETY: as in `classes`. The word after the categories is null, or leads to a list that ends with null.
        unsafe { until_null(*after::<_, *mut &Statics>(self).add(index)).map(|list| *list) }
    }
}

/// The literals of one class, which lack their isa.
#[repr(C)]
pub(super) struct Statics {
    pub(super) class: Text<'static>,
}

impl Statics {
    pub(super) fn instances(&self) -> impl Iterator<Item = *mut c_void> + use<> {
        // SAFETY: only a compiler makes the list, and ends it with null.
        unsafe { until_null(after::<_, *mut c_void>(self)).map(|instance| *instance) }
    }
}

/// It is smaller than a [`Class`], which is therefore built elsewhere. Compiled code reads only the superclass here.
#[repr(C)]
pub(super) struct EmittedClass {
    pub(super) metaclass: &'static EmittedClass,
    /// Null or a name, until the class is built.
    superclass: AtomicPtr<c_void>,
    pub(super) name: Text<'static>,
    _version_and_flags: [usize; 2],
    pub(super) size: isize,
    pub(super) ivars: Option<&'static List<GccIvar>>,
    pub(super) methods: Option<&'static MethodList>,
    _unused: [usize; 3],
    pub(super) protocols: Option<&'static ProtocolList>,
}

impl EmittedClass {
    /// # Safety
    /// This is a class, and it has not been built.
    pub(super) unsafe fn superclass_name(&self) -> Text<'static> {
        // Relaxed: only the loader uses it so far.
        // SAFETY: until the class is built, the word is null or a literal.
        unsafe { Text::from_ptr(self.superclass.load(Ordering::Relaxed).cast()) }
    }

    /// Aims the `super` of the class's methods at the real superclass.
    pub(super) fn link(&self, class: &Class) {
        for (emitted, real) in [(self, class), (self.metaclass, class.isa())] {
            // Relaxed: the runtime lock, taken to find a method of the class, orders this before its first call.
            emitted
                .superclass
                .store(real.superclass().map_or(ptr::null_mut(), |above| above.as_ptr().cast()), Ordering::Relaxed);
        }
    }
}

#[repr(C)]
pub(super) struct Category {
    _name: Text<'static>,
    pub(super) class: Text<'static>,
    pub(super) methods: [Option<&'static MethodList>; 2],
    pub(super) protocols: Option<&'static ProtocolList>,
}

/// A count, and so many items.
#[repr(C)]
pub(super) struct List<T> {
    count: c_int,
    first: [T; 0],
}

impl<T> List<T> {
    pub(super) fn items(list: Option<&'static Self>) -> &'static [T] {
        // SAFETY: only a compiler makes a list, in an image that is never unloaded.
        list.map_or(&[], |list| unsafe { slice::from_raw_parts(after(list), list.count as usize) })
    }
}

#[repr(C)]
pub(super) struct MethodList {
    _next: usize,
    methods: List<Method>,
}

impl MethodList {
    pub(super) fn items(list: Option<&'static Self>) -> &'static [Method] {
        List::items(list.map(|list| &list.methods))
    }
}

#[repr(C)]
pub(super) struct Method {
    /// The name and the types, of which the loader makes a typed selector in place.
    pub(super) selector: UnsafeCell<Selector>,
    pub(super) imp: Imp,
}

// SAFETY: only the loader writes the pair, once, before anything else has seen it.
unsafe impl Sync for Method {}

#[repr(C)]
pub(super) struct Description {
    pub(super) name: Text<'static>,
    pub(super) types: Text<'static>,
}

/// Each module has its own copy of each that it uses. clang adds the optional methods, which GCC's runtime never reads.
#[repr(C)]
pub(super) struct EmittedProtocol {
    pub(super) object: GccProtocol,
    /// Those of instances, and those of the class.
    pub(super) methods: [Option<&'static List<Description>>; 2],
}

#[repr(C)]
pub(super) struct ProtocolList {
    _next: usize,
    count: usize,
}

impl ProtocolList {
    pub(super) fn items(list: Option<&'static Self>) -> &'static [&'static EmittedProtocol] {
        // SAFETY: only a compiler makes a list, in an image that is never unloaded.
        list.map_or(&[], |list| unsafe { slice::from_raw_parts(after(list), list.count) })
    }
}
