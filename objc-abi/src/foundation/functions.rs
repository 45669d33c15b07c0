//! The exported functions of the Foundation. Each jumps through a variable, so that an external Foundation's can take
//! its place even where the dynamic linker has chosen ours.

use std::ffi::{CStr, CString, c_void};
use std::sync::atomic::{AtomicPtr, Ordering};

use super::{format, names};

macro_rules! replaceable {
    ($($module:ident::$name:ident)*) => {
        $(
            #[allow(non_snake_case)]
            mod $name {
                use super::*;

                pub(super) static TARGET: AtomicPtr<c_void> = AtomicPtr::new($module::$name as *mut c_void);

                /// # Safety
                /// It is called as the function that it jumps to is.
                #[unsafe(no_mangle)]
                #[unsafe(naked)]
                unsafe extern "C-unwind" fn $name() {
                    #[cfg(target_arch = "x86_64")]
                    std::arch::naked_asm!("mov r11, [rip + {}@GOTPCREL]", "jmp [r11]", sym TARGET);
                    #[cfg(target_arch = "aarch64")]
                    std::arch::naked_asm!(
                        "adrp x16, :got:{0}", "ldr x16, [x16, :got_lo12:{0}]", "ldr x16, [x16]", "br x16", sym TARGET
                    );
                }
            }
        )*

        static FUNCTIONS: &[(&str, &AtomicPtr<c_void>)] = &[$((stringify!($name), &$name::TARGET)),*];
    };
}

replaceable! {
    format::NSLogv
    names::NSClassFromString names::NSProtocolFromString names::NSSelectorFromString
    names::NSStringFromClass names::NSStringFromProtocol names::NSStringFromSelector
}

/// Aims each function at the one that `find` gives for its name, if any.
pub(crate) fn replace_functions(find: impl Fn(&CStr) -> Option<*mut c_void>) {
    for (name, target) in FUNCTIONS {
        if let Some(function) = find(&CString::new(*name).expect("it is an identifier")) {
            // Relaxed: the program is only starting.
            target.store(function, Ordering::Relaxed);
        }
    }
}
