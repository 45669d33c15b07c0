//! Visiting the classes one at a time.

use std::ffi::c_void;
use std::ptr;

use objc_core::Class;

use super::class_hooks::image_base;
use super::gcc_protocols::CProtocol;
use crate::c::{MaybeClass, Text};

/// The start of a block that takes a class, and where to say that it has seen enough.
#[repr(C)]
struct Visitor {
    _header: [usize; 2],
    invoke: extern "C-unwind" fn(&Visitor, &Class, &mut u8),
}

/// `image` is null for the caller's own, a handle from `dlopen`, or [`MADE_AT_RUN_TIME`].
///
/// # Safety
/// It is called as the function that it jumps to is, without the last argument.
#[unsafe(no_mangle)]
#[unsafe(naked)]
unsafe extern "C-unwind" fn objc_enumerateClasses() {
    #[cfg(target_arch = "x86_64")]
    std::arch::naked_asm!("mov r9, [rsp]", "jmp {}", sym enumerate_classes);
    #[cfg(target_arch = "aarch64")]
    std::arch::naked_asm!("mov x5, x30", "b {}", sym enumerate_classes);
}

const MADE_AT_RUN_TIME: usize = usize::MAX;

/// # Safety
/// `image` is null, [`MADE_AT_RUN_TIME`] or a handle from `dlopen`.
unsafe extern "C-unwind" fn enumerate_classes(
    image: *mut c_void,
    prefix: Text,
    protocol: CProtocol,
    ancestor: MaybeClass,
    visitor: Option<&Visitor>,
    return_address: usize,
) {
    let base = match image.addr() {
        0 => image_base(return_address),
        MADE_AT_RUN_TIME => ptr::null(),
        // SAFETY: the handle is `dlopen`'s, and the third word of its link map points into the image.
        _ => unsafe {
            let mut map: *const [usize; 3] = ptr::null();
            libc::dlinfo(image, libc::RTLD_DI_LINKMAP, (&raw mut map).cast());
            let Some(map) = map.as_ref() else { return };
            image_base(map[2])
        },
    };
    let (Some(visitor), prefix, mut stop) = (visitor, prefix.to_str().unwrap_or_default(), 0) else { return };
    for class in Class::all() {
        if class.name().starts_with(&*prefix)
            && ancestor.is_none_or(|ancestor| class != ancestor && class.is_subclass_of(ancestor))
            && protocol.get().is_none_or(|protocol| class.conforms_to(protocol))
            && image_base(ptr::from_ref(class).addr()) == base
        {
            (visitor.invoke)(visitor, class, &mut stop);
        }
        if stop != 0 {
            break;
        }
    }
}

/// The class after the one that `state` names, or the first if that is null.
#[unsafe(no_mangle)]
extern "C-unwind" fn objc_next_class(state: &mut MaybeClass) -> MaybeClass {
    let last = state.map(Class::name);
    *state = Class::all().into_iter().find(|class| Some(class.name()) > last);
    *state
}
