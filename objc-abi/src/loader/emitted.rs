//! The structures that clang emits for `-fobjc-runtime=gnustep-2`.

use std::ffi::{c_int, c_void};
use std::{ptr, slice};

use objc_core::{__abi, Class, Imp, Protocol, Sel};

use crate::c::{CSel, Text};
use crate::reflection::IvarRecord;

/// One section of an image. Entries of all zeros are filler.
#[repr(C)]
pub(super) struct Section<T> {
    start: *mut T,
    end: *mut T,
}

impl<T> Section<T> {
    pub(super) fn addresses(&self) -> std::ops::Range<usize> {
        self.start.expose_provenance()..self.end.addr()
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = *mut T> + use<T> {
        let (start, count) = (self.start, (self.end.addr() - self.start.addr()) / size_of::<T>());
        // SAFETY: each entry is inside the section, and starts with a pointer that only filler lacks.
        (0..count).map(move |index| start.wrapping_add(index)).filter(|entry| unsafe { *entry.cast::<usize>() } != 0)
    }
}

#[repr(C)]
pub(super) struct Image {
    pub(super) version: u64,
    pub(super) selectors: Section<Selector>,
    pub(super) classes: Section<*mut EmittedClass>,
    _class_references: Section<*mut EmittedClass>,
    pub(super) categories: Section<Category>,
    pub(super) protocols: Section<EmittedProtocol>,
    pub(super) protocol_references: Section<*const EmittedProtocol>,
    pub(super) aliases: Section<Alias>,
    pub(super) strings: Section<ConstantString>,
}

#[repr(C)]
pub(super) struct Selector {
    /// The name, until the selector's identity takes its place.
    name: *const c_void,
    _types: Text<'static>,
}

impl Selector {
    /// Registers the pair, unless that has been done, as another image's protocol may need it early.
    ///
    /// # Safety
    /// `this` is a pair in a loaded image, and only the loader uses it.
    pub(super) unsafe fn register(this: *mut Self) -> CSel {
        // SAFETY: the pair is in a loaded image, and only the loader uses it. An identity is a record whose first word
        // is its own address, which no name is; and an aligned word lies inside the page of its first byte.
        unsafe {
            let name = (*this).name.cast::<*const c_void>();
            if !name.is_aligned() || name.read_volatile() != name.cast() {
                return Self::register_new(this);
            }
            std::mem::transmute::<*mut Self, CSel>(this)
        }
    }

    /// # Safety
    /// `this` is a pair in a loaded image that still holds its name.
    pub(super) unsafe fn name(this: *const Self) -> Text<'static> {
        // SAFETY: the name is a literal.
        unsafe { Text::from_ptr((*this).name.cast()) }
    }

    /// # Safety
    /// `this` is a pair in a loaded image that still holds its name, and only the loader uses it.
    pub(super) unsafe fn register_new(this: *mut Self) -> CSel {
        // SAFETY: the pair holds its name. With the identity in its place, the pair is a typed selector.
        unsafe {
            let name = Self::name(this).to_str().unwrap_or_default();
            (*this).name = __abi::selector_to_c(Sel::register(&name));
            std::mem::transmute::<*mut Self, CSel>(this)
        }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct EmittedClass {
    pub(super) metaclass: *mut EmittedClass,
    pub(super) superclass: *mut EmittedClass,
    pub(super) name: Text<'static>,
    _version_and_flags: [usize; 2],
    /// Minus the bytes that the class adds.
    pub(super) size: isize,
    pub(super) ivars: Option<&'static IvarList>,
    pub(super) methods: Option<&'static MethodList>,
    _unused: [usize; 5],
    pub(super) protocols: Option<&'static ProtocolList>,
    _unused_too: [usize; 2],
    pub(super) properties: Option<&'static PropertyList>,
}

const _: () = assert!(size_of::<EmittedClass>() == size_of::<__abi::ClassSpace>());

impl EmittedClass {
    /// The class that has been built in this place. Until then its metaclass has no isa.
    ///
    /// # Safety
    /// `this` is a class's symbol.
    pub(super) unsafe fn built(this: *mut Self) -> Option<&'static Class> {
        // SAFETY: a class's symbol has a metaclass, whose isa is null until it is built.
        unsafe { (!(*(*this).metaclass.cast::<*const Self>()).is_null()).then(|| &*this.cast()) }
    }
}

#[repr(C)]
pub(super) struct Category {
    _name: Text<'static>,
    pub(super) class: Text<'static>,
    pub(super) methods: [Option<&'static MethodList>; 2],
    pub(super) protocols: Option<&'static ProtocolList>,
    pub(super) properties: [Option<&'static PropertyList>; 2],
}

#[repr(C)]
pub(super) struct EmittedProtocol {
    _version: usize,
    pub(super) name: Text<'static>,
    pub(super) protocols: Option<&'static ProtocolList>,
    /// Required instance, required class, optional instance, optional class.
    pub(super) methods: [Option<&'static DescriptionList>; 4],
    /// Required instance, optional instance, required class, optional class.
    pub(super) properties: [Option<&'static PropertyList>; 4],
}

/// `@protocol(P)` loads from one of these, which the loader aims at the real protocol.
pub(super) fn as_reference(protocol: &'static Protocol) -> *const EmittedProtocol {
    protocol.as_ptr().cast()
}

#[repr(C)]
pub(super) struct Alias {
    pub(super) name: Text<'static>,
    pub(super) class: *const *mut EmittedClass,
}

#[repr(C)]
pub(super) struct ConstantString {
    pub(super) class: *mut EmittedClass,
    _contents: [usize; 3],
}

#[repr(C)]
pub(super) struct Method {
    pub(super) imp: Imp,
    pub(super) selector: *mut Selector,
    /// With class names and block signatures; the selector has the plain form.
    pub(super) extended_types: Text<'static>,
}

#[repr(C)]
pub(super) struct Description {
    pub(super) selector: *mut Selector,
    pub(super) extended_types: Text<'static>,
}

#[repr(C)]
pub(super) struct Property {
    pub(super) name: Text<'static>,
    pub(super) attributes: Text<'static>,
}

/// The items that follow a list's head, each of the size that the head states.
///
/// # Safety
/// So many follow `head`, in an image that is never unloaded.
unsafe fn items<Head, T: 'static>(
    head: &Head,
    count: c_int,
    size: usize,
) -> impl Iterator<Item = &'static T> + use<Head, T> {
    let first = ptr::from_ref(head).expose_provenance() + size_of::<Head>();
    // SAFETY: clang emitted `count` items of this size from `first` on, and images are never unmapped.
    (0..count as usize).map(move |index| unsafe { &*ptr::with_exposed_provenance(first + index * size) })
}

macro_rules! list {
    ($list:ident of $item:ty { $($field:ident: $type:ty),* }) => {
        #[repr(C)]
        pub(super) struct $list {
            $($field: $type),*
        }

        impl $list {
            pub(super) fn items(list: Option<&'static Self>) -> impl Iterator<Item = &'static $item> {
                // SAFETY: only clang makes a list.
                list.into_iter().flat_map(|list| unsafe { items(list, list.count, list.size as usize) })
            }
        }
    };
}

list!(MethodList of Method { _next: usize, count: c_int, size: u64 });
list!(IvarList of IvarRecord { count: c_int, size: u64 });
list!(PropertyList of Property { count: c_int, size: c_int, _next: usize });
list!(DescriptionList of Description { count: c_int, size: c_int });

#[repr(C)]
pub(super) struct ProtocolList {
    _next: usize,
    count: usize,
}

impl ProtocolList {
    pub(super) fn items(list: Option<&'static Self>) -> &'static [&'static EmittedProtocol] {
        let first =
            |list: &Self| ptr::with_exposed_provenance(ptr::from_ref(list).expose_provenance() + size_of::<Self>());
        // SAFETY: only clang makes a list.
        list.map_or(&[], |list| unsafe { slice::from_raw_parts(first(list), list.count) })
    }
}
