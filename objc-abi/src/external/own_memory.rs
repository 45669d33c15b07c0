//! Rust's objects beside a Foundation that was compiled by GCC, and so allocates and counts its own.
//!
//! Its roots' methods would treat any object as theirs. Those that make and end one get a test in front, which sends an
//! object with a header to the runtime. `release` is replaced, so that the runtime sees each last one.

use std::ffi::{CStr, c_void};
use std::sync::OnceLock;

use objc_core::__abi::{self, FoundationMemory};
use objc_core::prelude::*;
use objc_core::{Imp, sel};

use super::adapters::{Adapted, call_adapted};
use crate::c::{CSel, Object};
use crate::failure::abort;
use crate::machine::trampoline;
use crate::reflection::{create_instance, define, dispose};
use crate::send::{find, imp, send};

/// The Foundation's functions `NSAllocateObject`, `NSExtraRefCount`, and those that change that count.
struct Functions {
    allocate: unsafe extern "C-unwind" fn(&Class, usize, *mut c_void) -> Object,
    extra_count: unsafe extern "C-unwind" fn(&AnyObject) -> usize,
    increment: unsafe extern "C-unwind" fn(&AnyObject),
    decrement: unsafe extern "C-unwind" fn(&AnyObject) -> u8,
}

static FUNCTIONS: OnceLock<Functions> = OnceLock::new();

fn functions() -> &'static Functions {
    FUNCTIONS.get().expect("they are found before the runtime is told of them")
}

/// `find` gives the Foundation's own symbols.
pub(super) fn start(find: impl Fn(&CStr) -> Option<*mut c_void>) {
    let function = |name: &CStr| find(name).unwrap_or_else(|| abort(format_args!("the Foundation lacks {name:?}")));
    // SAFETY: Foundation gives these functions these types.
    #[allow(clippy::missing_transmute_annotations)]
    FUNCTIONS.get_or_init(|| unsafe {
        Functions {
            allocate: std::mem::transmute(function(c"NSAllocateObject")),
            extra_count: std::mem::transmute(function(c"NSExtraRefCount")),
            increment: std::mem::transmute(function(c"NSIncrementExtraRefCount")),
            decrement: std::mem::transmute(function(c"NSDecrementExtraRefCountWasZero")),
        }
    });
    // SAFETY: Foundation's functions do this for the instances of its roots, and a root's `release` is only those two
    // steps. Each method that is defined has its encoding.
    unsafe {
        FoundationMemory {
            allocate: |class, extra| {
                Some(__abi::id_from_raw((functions().allocate)(class, extra, std::ptr::null_mut())?))
            },
            is_watched,
            count: |object| (functions().extra_count)(object) + 1,
            increment: |object| (functions().increment)(object),
            decrement: |object| (functions().decrement)(object) != 0,
        }
        .connect();
        for root in ["NSObject", "NSProxy"].into_iter().filter_map(super::class) {
            define(root, sel!(release), *RELEASE.get_or_init(|| imp!(release, 1)), c"Vv16@0:8", true);
            wrap(root, sel!(dealloc), imp!(dealloc, [_, _]), c"v16@0:8");
        }
        // gnustep-base copies the methods of this class to each such subclass.
        if let Some(template) = super::class("GSKVOBase") {
            define(template, sel!(class), imp!(observed_class, 1), c"#16@0:8", true);
        }
    }
}

/// Puts `wrapper` in place of the class's own method. It takes that one's function, the receiver, and the arguments.
///
/// # Safety
/// The method has these types, and the wrapper is as safe to call as it is.
pub(super) unsafe fn wrap(class: &'static Class, selector: Sel, wrapper: Imp, types: &CStr) {
    if let Some(original) = __abi::own_imp(class, selector) {
        let imp = trampoline(Box::into_raw(Box::new(original)).cast(), wrapper as *const c_void, false);
        // SAFETY: the trampoline has the method's types.
        unsafe { define(class, selector, imp, types, true) };
    }
}

/// The roots' `release`. A function need not have one address, so the one that was installed is kept.
static RELEASE: OnceLock<Imp> = OnceLock::new();

fn is_watched(class: &'static Class) -> bool {
    find(class, sel!(release)).zip(RELEASE.get()).is_some_and(|(own, roots)| std::ptr::fn_addr_eq(own, *roots))
}

/// # Safety
/// The caller owns a reference.
unsafe extern "C-unwind" fn release(this: &'static AnyObject) {
    // SAFETY: the caller owns a reference, and the isa says where that is counted. `dealloc` takes nothing.
    unsafe {
        if __abi::is_headerless(this) {
            __abi::release_headerless(this, || send!(this, "dealloc"));
        } else {
            crate::arc::release_in_header(Some(this));
        }
    }
}

/// # Safety
/// `original` is a root's `dealloc`, and the object is not used again.
unsafe extern "C-unwind" fn dealloc(original: &Imp, this: &'static AnyObject) {
    type Dealloc = unsafe extern "C-unwind" fn(&AnyObject, CSel);
    // SAFETY: the object is not used again, and the isa says whose memory it is.
    unsafe {
        if __abi::is_headerless_class(this.isa()) {
            std::mem::transmute::<Imp, Dealloc>(*original)(this, sel!(dealloc).into());
        } else {
            dispose(Some(this));
        }
    }
}

/// # Safety
/// It adapts a root's `allocWithZone:`, and `zone` is null or a zone.
pub(super) unsafe extern "C-unwind" fn allocate(adapted: &Adapted, class: &'static Class, zone: *mut c_void) -> Object {
    if __abi::is_headerless_class(class) {
        // SAFETY: the method takes a zone and returns an object.
        unsafe { call_adapted!(adapted, class, zone) }
    } else {
        create_instance(class, 0)
    }
}

/// The root's `-class`. The Foundation's reads the isa itself, and so would show a class that was generated for hooks.
pub(super) extern "C-unwind" fn visible_class(_: &Adapted, this: &AnyObject) -> &'static Class {
    let (isa, visible) = (this.isa(), __abi::visible_class(this.isa()));
    // The Foundation may make the answer the isa, so that of a dying Rust object must go on saying that it has a
    // header.
    if __abi::is_headerless_class(visible) == __abi::is_headerless_class(isa) { visible } else { isa }
}

/// The `-class` of an object that the Foundation has moved to a subclass of its own, to observe it.
extern "C-unwind" fn observed_class(this: &AnyObject) -> Option<&'static Class> {
    __abi::visible_superclass(__abi::visible_class(this.isa()))
}
