//! The symbols through which Objective-C links to a Rust class.

use std::cell::UnsafeCell;
use std::ptr;

use objc_core::__abi::{self, ClassSpace, Export};
use objc_core::__private::StaticClass;
use objc_core::{Class, ClassType};

/// Lets Objective-C message and subclass a `#[objc_class]` type, by defining the symbols that clang links to.
///
/// Write `export_class!(Dog)`, or `export_class!(zoo::Dog as "ZooDog")` where the class's name is not the last word.
/// Code compiled for GCC's runtime links to another symbol, which `export_class!(Dog for gcc)` defines instead.
///
/// ```
/// use objc_core::prelude::*;
///
/// #[objc_class(name = "PortBuoy")]
/// struct Buoy;
///
/// objc::export_class!(Buoy as "PortBuoy");
/// ```
#[macro_export]
macro_rules! export_class {
    ($class:ident $(,)?) => {
        $crate::export_class!(@symbols $class, ::core::stringify!($class));
    };
    ($class:ident for gcc) => {
        $crate::export_class!(@gcc $class, ::core::stringify!($class));
    };
    ($class:ty as $name:literal for gcc) => {
        $crate::export_class!(@gcc $class, $name);
    };
    // Such code finds the class by its name, and only needs the symbol to be there.
    (@gcc $class:ty, $name:expr) => {
        const _: () = {
            #[unsafe(export_name = ::core::concat!("__objc_class_name_", $name))]
            static SYMBOL: usize = $crate::__private::require_name::<$class>($name);
        };
    };
    ($class:ty as $name:literal $(,)?) => {
        $crate::export_class!(@symbols $class, $name);
    };
    (@statics $symbol:ident, $name:expr) => {
        #[unsafe(export_name = ::core::concat!("._OBJC_CLASS_", $name))]
        static $symbol: $crate::__private::ClassSymbol = $crate::__private::ClassSymbol::vacant();
        #[unsafe(export_name = ::core::concat!("._OBJC_REF_CLASS_", $name))]
        static REFERENCE: &$crate::__private::ClassSymbol = &$symbol;
    };
    (@symbols $class:ty, $name:expr) => {
        const _: () = {
            $crate::export_class!(@statics SYMBOL, $name);
            static EXPORT: $crate::__private::ExportedClass = $crate::__private::ExportedClass::of::<$class>($name, &SYMBOL);
            $crate::__private::submit!($crate::__private::Declaration::Export(&EXPORT));
        };
    };
}

/// What the isa of a vacant symbol points at: like the metaclass that clang emits, it has no isa yet.
static VACANT: usize = 0;

/// The memory behind a class's symbol, in which the runtime builds the class.
#[repr(C)]
pub struct ClassSymbol(UnsafeCell<[*const usize; size_of::<ClassSpace>() / size_of::<usize>()]>);

// SAFETY: it is written once, under the runtime's lock, and is a class from then on.
unsafe impl Sync for ClassSymbol {}

impl ClassSymbol {
    /// A symbol whose class has not been built.
    pub const fn vacant() -> Self {
        let mut words = [ptr::null(); _];
        words[0] = &raw const VACANT;
        Self(UnsafeCell::new(words))
    }

    /// Whether a class's symbol is one of these, with no class in it yet.
    ///
    /// # Safety
    /// `symbol` is that of a class.
    pub(crate) unsafe fn is_vacant(symbol: *const *const usize) -> bool {
        // SAFETY: either way the first word is a pointer. Volatile, since the compiler knows of only one definition.
        ptr::eq(unsafe { symbol.read_volatile() }, &VACANT)
    }

    /// Where to build the class; `None` if it has been, or the dynamic linker chose a program's own class of this name.
    pub(crate) fn vacancy(&self) -> Option<*mut Class> {
        // SAFETY: it is the symbol of a class.
        unsafe { Self::is_vacant(self.0.get().cast()) }.then(|| self.0.get().cast())
    }
}

/// A declared class, and the symbol that it is to be built in.
pub struct ExportedClass {
    class: &'static StaticClass,
    symbol: &'static ClassSymbol,
}

impl ExportedClass {
    /// Fails compilation unless `name` is the class's.
    #[track_caller]
    pub const fn of<T: ClassType>(name: &str, symbol: &'static ClassSymbol) -> Self {
        Self { class: declaration::<T>(name), symbol }
    }
}

/// Fails compilation unless `name` is the class's.
#[track_caller]
pub const fn require_name<T: ClassType>(name: &str) -> usize {
    declaration::<T>(name);
    0
}

#[track_caller]
const fn declaration<T: ClassType>(name: &str) -> &'static StaticClass {
    let Some(class) = __abi::declaration_named::<T>(name) else {
        panic!("the class has another name; write `export_class!(Type as \"Name\")`")
    };
    class
}

// SAFETY: a symbol is given out only while it is vacant, under the runtime's lock.
unsafe impl Export for ExportedClass {
    fn class(&self) -> &'static StaticClass {
        self.class
    }

    fn claim(&self) -> Option<*mut Class> {
        self.symbol.vacancy()
    }
}
