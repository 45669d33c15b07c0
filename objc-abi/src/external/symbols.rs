//! The symbols that both this library and an external Foundation define. The dynamic linker gives everyone the first
//! definition, which may be ours, so ours give way at run time.

use std::ffi::{CStr, c_void};
use std::path::Path;
use std::ptr;
use std::sync::LazyLock;

use objc_core::__abi::{self, ClassSpace};

use crate::export::ClassSymbol;
use crate::failure::warn;
use crate::images::{self, image_at};

const ROOT: &CStr = c"._OBJC_CLASS_NSObject";
/// What a root compiled by GCC has instead. This library never defines it.
const GCC_ROOT: &CStr = c"__objc_class_name_NSObject";

fn own_image() -> libc::Dl_info {
    image_at((own_image as *const ()).addr())
}

fn find(handle: *mut c_void, symbol: &CStr) -> *mut c_void {
    // SAFETY: the handle is `dlopen`'s or a special one. A missing symbol is no error of the program's.
    unsafe {
        let address = libc::dlsym(handle, symbol.as_ptr());
        libc::dlerror();
        address
    }
}

/// Whether this code is in `libobjc.so`, rather than in a program or library that may have Rust classes of its own.
pub(crate) fn is_c_library() -> bool {
    static ANSWER: LazyLock<bool> = LazyLock::new(|| {
        // SAFETY: the name is null, or the path of this image.
        let path = unsafe { crate::c::Text::from_ptr(own_image().dli_fname) }.to_str().unwrap_or_default();
        Path::new(&*path).file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"libobjc.so"))
    });
    *ANSWER
}

/// Whether this is a `libobjc.so` that a Foundation has brought into a program which holds the runtime itself.
pub(crate) fn is_second_copy() -> bool {
    let loader = find(libc::RTLD_DEFAULT, c"__objc_load");
    is_c_library() && !loader.is_null() && image_at(loader.addr()).dli_fbase != own_image().dli_fbase
}

/// Whether an image in the process has an `NSObject` that is still to be loaded.
pub(super) fn is_root_defined_elsewhere() -> bool {
    let candidates = [find(libc::RTLD_DEFAULT, ROOT), find(libc::RTLD_NEXT, ROOT), linked_root()];
    // SAFETY: each is null or the symbol of a class.
    !find(libc::RTLD_DEFAULT, GCC_ROOT).is_null()
        || candidates.into_iter().any(|class| !class.is_null() && unsafe { crate::loader::is_still_to_load(class) })
}

/// The root that was linked into this very image, whose symbol need not be exported.
#[cfg(not(feature = "foundation"))]
fn linked_root() -> *mut c_void {
    /// Rust has no weak references to symbols.
    #[unsafe(naked)]
    extern "C" fn address() -> *mut c_void {
        #[cfg(target_arch = "x86_64")]
        std::arch::naked_asm!(".weak ._OBJC_CLASS_NSObject", "mov rax, [rip + ._OBJC_CLASS_NSObject@GOTPCREL]", "ret");
        #[cfg(target_arch = "aarch64")]
        std::arch::naked_asm!(
            ".weak ._OBJC_CLASS_NSObject",
            "adrp x0, :got:._OBJC_CLASS_NSObject",
            "ldr x0, [x0, :got_lo12:._OBJC_CLASS_NSObject]",
            "ret",
        );
    }
    address()
}

/// With the built-in Foundation, the one in this image is ours.
#[cfg(feature = "foundation")]
fn linked_root() -> *mut c_void {
    ptr::null_mut()
}

/// Finds the definitions that the image which holds `address` has itself.
pub(super) fn of_image(address: usize) -> impl Fn(&CStr) -> Option<*mut c_void> {
    let image = LazyLock::new(move || images::pin(address));
    move |symbol| {
        let found = if image.is_null() { ptr::null_mut() } else { find(*image, symbol) };
        images::are_in_one_image(found.addr(), address).then_some(found)
    }
}

/// Lets an image have the symbols of its `classes` that the dynamic linker has taken from Rust classes. A class is
/// copied to where everyone now looks for it. If the image has the root, its functions take the place of ours too.
///
/// # Safety
/// `classes` are those of the image that holds `address`, which is being loaded.
pub(crate) unsafe fn give_way_to(address: usize, classes: impl Iterator<Item = *mut c_void>) {
    let own = &of_image(address);
    // The built-in collections are Objective-C classes.
    let is_in_c_library =
        |class: *mut c_void| is_c_library() && image_at(class.addr()).dli_fbase == own_image().dli_fbase;
    // SAFETY: each is the symbol of a class. A vacant one is not in use, and has room for the image's own.
    unsafe {
        for class in classes.filter(|class| !crate::loader::is_still_to_load(*class)) {
            let symbol = crate::c::Text::from_ptr(image_at(class.addr()).dli_sname).get();
            match symbol.and_then(own).filter(|original| *original != class) {
                Some(original) if ClassSymbol::is_vacant(class.cast()) => {
                    class.cast::<ClassSpace>().copy_from_nonoverlapping(original.cast(), 1);
                }
                Some(_) if !__abi::is_objc_class(&*class.cast()) || is_in_c_library(class) => warn(format_args!(
                    "a library's {} is hidden by a Rust class that is in use; link a Foundation, rather than load it later",
                    &*class.cast::<objc_core::Class>()
                )),
                _ => {}
            }
        }
    }
    #[cfg(feature = "foundation")]
    if __abi::is_foundation_awaited() && own(ROOT).is_some() {
        crate::upcalls::replace_functions(own);
    }
}
