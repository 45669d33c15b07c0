//! The classes that only Objective-C has a use for. They are Objective-C classes, though written in Rust: counted
//! atomically, and closed to safe Rust until it declares them, as an external Foundation's are.

use std::alloc::Layout;
use std::ffi::CStr;
use std::marker::PhantomData;
use std::ptr;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, Ordering};

use objc_core::__abi::{self, ClassSpace, Origin};
use objc_core::Imp;
use objc_core::prelude::*;

use super::throw_invalid_argument;
use crate::arc::{Strong, autorelease};
use crate::c::Object;
use crate::export::ClassSymbol;
use crate::failure::abort;
use crate::reflection::{class_named, create_instance, define};
use crate::send::imp;

/// A selector, an encoding, and a function that has those types.
pub(super) type Method = (Sel, &'static CStr, Imp);

/// The usual encodings.
pub(super) const OBJECT: &CStr = c"@16@0:8";
pub(super) const OBJECT_FOR_OBJECT: &CStr = c"@24@0:8@16";
pub(super) const OBJECT_FOR_ZONE: &CStr = c"@24@0:8^{_NSZone=}16";
pub(super) const BOOL_FOR_OBJECT: &CStr = c"C24@0:8@16";
pub(super) const INTEGER: &CStr = c"Q16@0:8";

/// A subclass of `NSObject` whose instances each hold a `T` from their initialiser on.
pub(super) struct Builtin<T> {
    name: &'static str,
    symbol: &'static ClassSymbol,
    /// The instance methods and the class methods.
    methods: fn(&'static Class) -> [Vec<Method>; 2],
    class: OnceLock<&'static Class>,
    contents: PhantomData<T>,
}

/// Declares a [`Builtin`], with the symbols that clang links to.
macro_rules! builtin {
    ($(#[$doc:meta])* $static:ident: $contents:ty = $name:literal, $methods:expr) => {
        $(#[$doc])*
        pub(in crate::foundation) static $static: $crate::foundation::builtin::Builtin<$contents> = {
            $crate::export_class!(@statics SYMBOL, $name);
            // SAFETY: each method that the function lists has its encoding.
            unsafe { $crate::foundation::builtin::Builtin::new($name, &SYMBOL, $methods) }
        };
    };
}

pub(super) use builtin;

impl<T: Send + Sync> Builtin<T> {
    /// # Safety
    /// Each of the methods has its encoding, and one that overrides `NSObject`'s is as safe as that.
    pub(super) const unsafe fn new(
        name: &'static str,
        symbol: &'static ClassSymbol,
        methods: fn(&'static Class) -> [Vec<Method>; 2],
    ) -> Self {
        Self { name, symbol, methods, class: OnceLock::new(), contents: PhantomData }
    }

    pub(super) fn class(&self) -> &'static Class {
        self.class.get_or_init(|| self.build())
    }

    /// Builds the class, unless another has its name.
    pub(super) fn build_if_missing(&self) {
        if class_named(self.name).is_none() {
            self.class();
        }
    }

    fn build(&self) -> &'static Class {
        let allocate = || Box::into_raw(Box::<ClassSpace>::new([0; _])).cast();
        // A program's own class of this name keeps the name, and the symbol if the dynamic linker has given it that.
        let place = self.symbol.vacancy();
        let is_free = place.is_some() && class_named(self.name).is_none();
        let name = if is_free { self.name } else { format!("_{}", self.name).leak() };
        let (places, origin) = (
            [place.unwrap_or_else(allocate), allocate()],
            Origin::Image { has_ivars: true, is_for_gcc: false, is_in_library: false },
        );
        // SAFETY: the places are unused and never freed, the class is new, and each method has its encoding.
        unsafe {
            let class = __abi::build_objc_class(places, name, Some(NSObject::class()), origin);
            __abi::grow_instances(class, |_| Some(Layout::new::<[usize; 2]>()));
            define(class, sel!(".cxx_destruct"), imp!(destruct::<T>, 1), c"v16@0:8", true);
            for (side, methods) in [class, class.isa()].into_iter().zip((self.methods)(class)) {
                for (selector, types, imp) in methods {
                    define(side, selector, imp, types, true);
                }
            }
            __abi::register_objc_class(class).unwrap_or_else(|error| abort(error));
            __abi::mark_header_fixed(class);
            class
        }
    }

    pub(super) fn is_kind(&self, object: &AnyObject) -> bool {
        object.is_kind_of(self.class())
    }

    /// Whether the object's class is this very one, so that it overrides nothing.
    pub(super) fn is_exactly(&self, object: &AnyObject) -> bool {
        object.class() == self.class()
    }

    /// Throws unless the object is of this kind.
    pub(super) fn require<'a>(&self, object: &'a AnyObject) -> &'a AnyObject {
        if !self.is_kind(object) {
            throw_invalid_argument(&format!("expected an {}, found an instance of {}", self.name, object.class()));
        }
        object
    }

    /// `None` if no initialiser has filled the object.
    pub(super) fn contents<'a>(&self, object: &'a AnyObject) -> Option<&'a T> {
        // SAFETY: the object is of this kind. Its word is null or a box that it keeps until it dies.
        // Acquire: pairs with the release in `fill`.
        unsafe { word::<T>(self.require(object)).load(Ordering::Acquire).as_ref() }
    }

    /// Does an initialiser's work. The object is released if `make` throws.
    pub(super) fn fill(&self, object: Strong, make: impl FnOnce() -> T) -> Object {
        // SAFETY: the object is of this kind.
        let (word, contents) = (unsafe { word(self.require(object.0)) }, Box::into_raw(Box::new(make())));
        // Release: pairs with the acquire in `contents`.
        if word.compare_exchange(ptr::null_mut(), contents, Ordering::Release, Ordering::Relaxed).is_err() {
            // SAFETY: the box was given to nobody.
            drop(unsafe { Box::from_raw(contents) });
            throw_invalid_argument(&format!("an {} is immutable, so it cannot be initialised again", self.name));
        }
        Some(std::mem::ManuallyDrop::new(object).0)
    }

    /// An instance that the caller owns.
    pub(super) fn create(&self, contents: T) -> Object {
        self.fill(Strong(create_instance(self.class(), 0)?), || contents)
    }

    /// An instance that lasts until the innermost pool ends.
    pub(super) fn lend(&self, contents: T) -> Object {
        self.lend_as(self.class(), contents)
    }

    /// The same, of a subclass.
    pub(super) fn lend_as(&self, class: &Class, contents: T) -> Object {
        autorelease(self.fill(Strong(create_instance(class, 0)?), || contents))
    }
}

/// # Safety
/// The object is a kind of a `Builtin<T>`.
unsafe fn word<T>(object: &AnyObject) -> &AtomicPtr<T> {
    // SAFETY: such an object has this word after its isa, since `NSObject` has no other ivar.
    unsafe { &*ptr::with_exposed_provenance::<AtomicPtr<T>>(object.as_ptr().addr()).add(1) }
}

/// # Safety
/// The object is a kind of a `Builtin<T>`, and is being disposed of.
unsafe extern "C-unwind" fn destruct<T>(this: &AnyObject) {
    // SAFETY: the word is null or a box, which nothing else uses now.
    // Relaxed: the last release has ordered every use before this.
    unsafe {
        let contents = word::<T>(this).swap(ptr::null_mut(), Ordering::Relaxed);
        drop((!contents.is_null()).then(|| Box::from_raw(contents)));
    }
}
