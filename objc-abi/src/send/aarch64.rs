//! The entry points that pass a message's arguments on untouched, for aarch64. A result in memory has a register of
//! its own here, so each `_stret` function is the plain one again.
//!
//! The probe follows `objc-core`'s cache: a class has its table at 16 and its mask at 24, and a slot of 32 bytes has
//! its code at 8 and its key, the selector, at 24. Each `ldar` is an acquiring load of that cache's readers.

use std::arch::naked_asm;

use objc_core::__abi::TAGGED_CLASSES;

use super::forward::resolve;
use super::{resolve_in_root, resolve_method, resolve_miss, resolve_super};

/// Saves the argument registers, asks `$resolver` for an IMP, and jumps to that.
macro_rules! jump_through {
    ($(#[$attribute:meta])* $name:ident, $resolver:path) => {
        /// # Safety
        /// It is called as a method is: with nil or a live receiver, a `SEL`, and the method's own arguments.
        $(#[$attribute])*
        #[unsafe(naked)]
        pub(super) unsafe extern "C-unwind" fn $name() {
            naked_asm!(
                ".cfi_startproc",
                "stp x29, x30, [sp, #-224]!",
                ".cfi_def_cfa_offset 224",
                ".cfi_offset x29, -224",
                ".cfi_offset x30, -216",
                "mov x29, sp",
                "stp x0, x1, [sp, #16]",
                "stp x2, x3, [sp, #32]",
                "stp x4, x5, [sp, #48]",
                "stp x6, x7, [sp, #64]",
                "str x8, [sp, #80]",
                "stp q0, q1, [sp, #96]",
                "stp q2, q3, [sp, #128]",
                "stp q4, q5, [sp, #160]",
                "stp q6, q7, [sp, #192]",
                "add x0, sp, #16",
                "bl {resolver}",
                "mov x16, x0",
                "ldp x0, x1, [sp, #16]",
                "ldp x2, x3, [sp, #32]",
                "ldp x4, x5, [sp, #48]",
                "ldp x6, x7, [sp, #64]",
                "ldr x8, [sp, #80]",
                "ldp q0, q1, [sp, #96]",
                "ldp q2, q3, [sp, #128]",
                "ldp q4, q5, [sp, #160]",
                "ldp q6, q7, [sp, #192]",
                "ldp x29, x30, [sp], #224",
                ".cfi_def_cfa_offset 0",
                ".cfi_restore x29",
                ".cfi_restore x30",
                "br x16",
                ".cfi_endproc",
                resolver = sym $resolver,
            )
        }
    };
}

jump_through!(miss, resolve_miss::<false>);
jump_through!(to_root, resolve_in_root);
jump_through!(
    #[unsafe(export_name = "_objc_msgForward")]
    forward,
    resolve::<false>
);
jump_through!(
    #[unsafe(export_name = "_objc_msgForward_stret")]
    forward_stret,
    resolve::<false>
);
jump_through!(
    #[unsafe(export_name = "objc_msgSendSuper")]
    send_super,
    resolve_super
);
jump_through!(
    #[unsafe(export_name = "objc_msgSendSuper_stret")]
    send_super_stret,
    resolve_super
);
jump_through!(
    #[unsafe(export_name = "method_invoke")]
    invoke,
    resolve_method
);
jump_through!(
    #[unsafe(export_name = "method_invoke_stret")]
    invoke_stret,
    resolve_method
);

macro_rules! message_send {
    ($symbol:literal, $name:ident) => {
        /// # Safety
        /// It is called as a method is: with nil or a live receiver, a `SEL`, and the method's own arguments.
        #[unsafe(export_name = $symbol)]
        #[unsafe(naked)]
        unsafe extern "C-unwind" fn $name() {
            naked_asm!(
                ".p2align 6",
                ".cfi_startproc",
                "cbz x0, 5f",
                "ands x10, x0, #7",
                "b.ne 4f",
                "ldar x9, [x0]",
                "2:",
                "ldr x10, [x1]",
                "add x11, x9, #24",
                "ldar x11, [x11]",
                "add x9, x9, #16",
                "ldar x9, [x9]",
                "and x11, x11, x10",
                "add x9, x9, x11",
                "3:",
                "add x11, x9, #24",
                "ldar x11, [x11]",
                "ldr x16, [x9, #8]",
                "add x9, x9, #32",
                "cmp x11, x10",
                "b.ne 6f",
                "br x16",
                "6:",
                "cbnz x11, 3b",
                "b {miss}",
                "4:",
                "adrp x9, :got:{tagged}",
                "ldr x9, [x9, :got_lo12:{tagged}]",
                "add x9, x9, x10, lsl #3",
                "ldar x9, [x9]",
                "cbnz x9, 2b",
                "b {miss}",
                "5:",
                "b {nil}",
                ".cfi_endproc",
                tagged = sym TAGGED_CLASSES,
                miss = sym miss,
                nil = sym answer_nil,
            )
        }
    };
}

message_send!("objc_msgSend", send);
message_send!("objc_msgSend_fpret", send_fpret);
message_send!("objc_msgSend_stret", send_stret);

/// Zeroes every register that a result can be in.
///
/// # Safety
/// It is called in place of a method.
#[unsafe(naked)]
pub(super) unsafe extern "C-unwind" fn answer_nil() {
    naked_asm!(
        "mov x0, #0",
        "mov x1, #0",
        "movi v0.2d, #0",
        "movi v1.2d, #0",
        "movi v2.2d, #0",
        "movi v3.2d, #0",
        "ret"
    )
}

/// Every vector argument is in the registers that are saved anyway.
pub(crate) fn detect_vector_width() {}
