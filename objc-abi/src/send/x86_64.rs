//! The entry points that pass a message's arguments on untouched, for x86-64.
//!
//! The probe follows `objc-core`'s cache: a class has its table at 16 and its mask at 24, and a slot of 32 bytes has
//! its code at 8 and its key, the selector, at 24. Loads on this architecture are acquiring already.

use std::arch::naked_asm;

use objc_core::__abi::TAGGED_CLASSES;

use super::forward::resolve;
use super::{resolve_method, resolve_miss, resolve_super};

/// Saves the argument registers, asks `$resolver` for an IMP, and jumps to that. A hidden result pointer moves the
/// receiver and selector along by `$skip` bytes.
macro_rules! jump_through {
    ($(#[$attribute:meta])* $name:ident, $resolver:path, $skip:literal) => {
        $(#[$attribute])*
        #[unsafe(naked)]
        pub(super) unsafe extern "C-unwind" fn $name() {
            naked_asm!(
                ".cfi_startproc",
                "sub rsp, 184",
                ".cfi_adjust_cfa_offset 184",
                ".irp n, 0, 1, 2, 3, 4, 5, 6, 7",
                "movaps [rsp + 16 * \\n], xmm\\n",
                ".endr",
                "mov [rsp + 128], rdi",
                "mov [rsp + 136], rsi",
                "mov [rsp + 144], rdx",
                "mov [rsp + 152], rcx",
                "mov [rsp + 160], r8",
                "mov [rsp + 168], r9",
                "mov [rsp + 176], rax",
                "lea rdi, [rsp + 128 + {skip}]",
                "call {resolver}",
                "mov r11, rax",
                ".irp n, 0, 1, 2, 3, 4, 5, 6, 7",
                "movaps xmm\\n, [rsp + 16 * \\n]",
                ".endr",
                "mov rdi, [rsp + 128]",
                "mov rsi, [rsp + 136]",
                "mov rdx, [rsp + 144]",
                "mov rcx, [rsp + 152]",
                "mov r8, [rsp + 160]",
                "mov r9, [rsp + 168]",
                "mov rax, [rsp + 176]",
                "add rsp, 184",
                ".cfi_adjust_cfa_offset -184",
                "jmp r11",
                ".cfi_endproc",
                skip = const $skip,
                resolver = sym $resolver,
            )
        }
    };
}

jump_through!(miss, resolve_miss, 0);
jump_through!(miss_stret, resolve_miss, 8);
jump_through!(
    #[unsafe(export_name = "_objc_msgForward")]
    forward,
    resolve,
    0
);
jump_through!(
    #[unsafe(export_name = "_objc_msgForward_stret")]
    forward_stret,
    resolve,
    8
);
jump_through!(
    #[unsafe(export_name = "objc_msgSendSuper")]
    send_super,
    resolve_super,
    0
);
jump_through!(
    #[unsafe(export_name = "objc_msgSendSuper_stret")]
    send_super_stret,
    resolve_super,
    8
);
jump_through!(
    #[unsafe(export_name = "method_invoke")]
    invoke,
    resolve_method,
    0
);
jump_through!(
    #[unsafe(export_name = "method_invoke_stret")]
    invoke_stret,
    resolve_method,
    8
);

macro_rules! message_send {
    ($symbol:literal, $name:ident, $receiver:literal $low_byte:literal, $selector:literal, $miss:ident, $nil:ident) => {
        #[unsafe(export_name = $symbol)]
        #[unsafe(naked)]
        unsafe extern "C-unwind" fn $name() {
            naked_asm!(
                ".p2align 6",
                ".cfi_startproc",
                concat!("test ", $receiver, ", ", $receiver),
                "jz 5f",
                concat!("test ", $low_byte, ", 7"),
                "jnz 4f",
                concat!("mov r10, [", $receiver, "]"),
                "2:",
                // The mask first, so that the table is at least as large.
                "mov r11, [r10 + 24]",
                concat!("and r11, [", $selector, "]"),
                "add r11, [r10 + 16]",
                concat!("mov r10, [", $selector, "]"),
                "3:",
                "cmp r10, [r11 + 24]",
                "jne 6f",
                "jmp [r11 + 8]",
                "6:",
                "add r11, 32",
                "cmp qword ptr [r11 - 8], 0",
                "jne 3b",
                "jmp {miss}",
                "4:",
                concat!("mov r11, ", $receiver),
                "and r11, 7",
                "mov r10, [rip + {tagged}@GOTPCREL]",
                "mov r10, [r10 + 8 * r11]",
                "test r10, r10",
                "jnz 2b",
                "jmp {miss}",
                "5:",
                "jmp {nil}",
                ".cfi_endproc",
                tagged = sym TAGGED_CLASSES,
                miss = sym $miss,
                nil = sym $nil,
            )
        }
    };
}

message_send!("objc_msgSend", send, "rdi" "dil", "rsi", miss, answer_nil);
message_send!("objc_msgSend_fpret", send_fpret, "rdi" "dil", "rsi", miss, answer_nil_long_double);
message_send!("objc_msgSend_stret", send_stret, "rsi" "sil", "rdx", miss_stret, answer_nil_in_memory);

/// Zeroes every register that a result can be in.
#[unsafe(naked)]
pub(super) unsafe extern "C-unwind" fn answer_nil() {
    naked_asm!("xor eax, eax", "xor edx, edx", "xorps xmm0, xmm0", "xorps xmm1, xmm1", "ret")
}

#[unsafe(naked)]
unsafe extern "C-unwind" fn answer_nil_long_double() {
    naked_asm!("fldz", "ret")
}

/// The compiler has zeroed the result itself.
#[unsafe(naked)]
unsafe extern "C-unwind" fn answer_nil_in_memory() {
    naked_asm!("mov rax, rdi", "ret")
}
