//! The entry points that pass a message's arguments on untouched, for x86-64.
//!
//! The probe follows `objc-core`'s cache: a class has its table at 16 and its mask at 24, and a slot of 32 bytes has
//! its code at 8 and its key, the selector, at 24. Loads on this architecture are acquiring already.

use std::arch::naked_asm;
use std::ffi::c_void;
use std::sync::atomic::{AtomicU8, Ordering};

use objc_core::__abi::{self, TAGGED_CLASSES};
use objc_core::Imp;

use super::forward::resolve;
use super::{resolve_in_root, resolve_method, resolve_miss, resolve_super};

/// The bytes in the widest vector register that can hold an argument.
static VECTOR_WIDTH: AtomicU8 = AtomicU8::new(16);

pub(crate) fn detect_vector_width() {
    let width = if is_x86_feature_detected!("avx512f") {
        64
    } else if is_x86_feature_detected!("avx") {
        32
    } else {
        16
    };
    // Relaxed: it is set at start-up, before there is anything to send to.
    VECTOR_WIDTH.store(width, Ordering::Relaxed);
}

/// Repeats an instruction for each vector register that can hold an argument.
macro_rules! each_vector {
    ($instruction:literal) => {
        concat!(".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n", $instruction, "\n.endr")
    };
}

/// Saves the argument registers, asks `$resolver` for an IMP, and jumps to that. A hidden result pointer moves the
/// receiver and selector along by `$skip` bytes.
macro_rules! jump_through {
    ($(#[$attribute:meta])* $name:ident, $resolver:path, $skip:literal) => {
        /// # Safety
        /// It is called as a method is: with nil or a live receiver, a `SEL`, and the method's own arguments.
        $(#[$attribute])*
        #[unsafe(naked)]
        pub(super) unsafe extern "C-unwind" fn $name() {
            naked_asm!(
                ".cfi_startproc",
                "sub rsp, 568",
                ".cfi_adjust_cfa_offset 568",
                "mov r10, [rip + {width}@GOTPCREL]",
                "cmp byte ptr [r10], 32",
                "ja 3f",
                "je 2f",
                each_vector!("movaps [rsp + 64 * \\n], xmm\\n"),
                "jmp 4f",
                "2:",
                each_vector!("vmovups [rsp + 64 * \\n], ymm\\n"),
                "jmp 4f",
                "3:",
                each_vector!("vmovups [rsp + 64 * \\n], zmm\\n"),
                "4:",
                "mov [rsp + 512], rdi",
                "mov [rsp + 520], rsi",
                "mov [rsp + 528], rdx",
                "mov [rsp + 536], rcx",
                "mov [rsp + 544], r8",
                "mov [rsp + 552], r9",
                "mov [rsp + 560], rax",
                "lea rdi, [rsp + 512 + {skip}]",
                "call {resolver}",
                "mov r11, rax",
                // Loading a wide register slows down code that uses only narrow ones, so it is done only where the
                // upper bits are not zero.
                "mov r10, [rip + {width}@GOTPCREL]",
                "cmp byte ptr [r10], 32",
                "jb 7f",
                "xorps xmm0, xmm0",
                "je 5f",
                each_vector!("orps xmm0, [rsp + 64 * \\n + 32]\norps xmm0, [rsp + 64 * \\n + 48]"),
                "5:",
                each_vector!("orps xmm0, [rsp + 64 * \\n + 16]"),
                "ptest xmm0, xmm0",
                "jz 7f",
                "cmp byte ptr [r10], 32",
                "je 6f",
                each_vector!("vmovups zmm\\n, [rsp + 64 * \\n]"),
                "jmp 8f",
                "6:",
                each_vector!("vmovups ymm\\n, [rsp + 64 * \\n]"),
                "jmp 8f",
                "7:",
                each_vector!("movaps xmm\\n, [rsp + 64 * \\n]"),
                "8:",
                "mov rdi, [rsp + 512]",
                "mov rsi, [rsp + 520]",
                "mov rdx, [rsp + 528]",
                "mov rcx, [rsp + 536]",
                "mov r8, [rsp + 544]",
                "mov r9, [rsp + 552]",
                "mov rax, [rsp + 560]",
                "add rsp, 568",
                ".cfi_adjust_cfa_offset -568",
                "jmp r11",
                ".cfi_endproc",
                skip = const $skip,
                width = sym VECTOR_WIDTH,
                resolver = sym $resolver,
            )
        }
    };
}

/// Forwards a call that may have a hidden result pointer in front. Whoever looked the method up could not say.
///
/// # Safety
/// These are the first three words of a message.
unsafe extern "C-unwind" fn resolve_either(words: *mut *const c_void) -> Imp {
    // SAFETY: the second word is the selector or else the receiver, and those two together are a head.
    unsafe {
        match __abi::is_selector(*words.add(1)) {
            true => resolve::<false>(&mut *words.cast()),
            false => resolve::<true>(&mut *words.add(1).cast()),
        }
    }
}

jump_through!(miss, resolve_miss::<false>, 0);
jump_through!(to_root, resolve_in_root, 0);
jump_through!(miss_stret, resolve_miss::<true>, 8);
jump_through!(
    #[unsafe(export_name = "_objc_msgForward")]
    forward,
    resolve_either,
    0
);
jump_through!(
    #[unsafe(export_name = "_objc_msgForward_stret")]
    forward_stret,
    resolve::<true>,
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
        /// # Safety
        /// It is called as a method is: with nil or a live receiver, a `SEL`, and the method's own arguments.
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

/// The first half of a send in code for GCC's runtime, which then calls the result. A hit takes no branch.
///
/// # Safety
/// It is called with nil or a live receiver, and a `SEL`.
#[unsafe(export_name = "objc_msg_lookup")]
#[unsafe(naked)]
unsafe extern "C-unwind" fn look_up() {
    naked_asm!(
        ".p2align 6",
        ".cfi_startproc",
        "test rdi, rdi",
        "jz 4f",
        "test dil, 7",
        "jnz 4f",
        "test rsi, rsi",
        "jz 4f",
        "mov rcx, [rdi]",
        "mov rdx, [rsi]",
        // The mask first, so that the table is at least as large.
        "mov rax, [rcx + 24]",
        "and rax, rdx",
        "add rax, [rcx + 16]",
        "2:",
        "cmp rdx, [rax + 24]",
        "jne 3f",
        "mov rax, [rax + 8]",
        "ret",
        "3:",
        "add rax, 32",
        "cmp qword ptr [rax - 8], 0",
        "jne 2b",
        "4:",
        "jmp {otherwise}",
        ".cfi_endproc",
        otherwise = sym super::objc_msg_lookup,
    )
}

/// Zeroes every register that a result can be in.
///
/// # Safety
/// It is called in place of a method whose result is in registers.
#[unsafe(naked)]
pub(super) unsafe extern "C-unwind" fn answer_nil() {
    naked_asm!("xor eax, eax", "xor edx, edx", "xorps xmm0, xmm0", "xorps xmm1, xmm1", "ret")
}

/// # Safety
/// It is called in place of a method that returns a `long double`.
#[unsafe(naked)]
unsafe extern "C-unwind" fn answer_nil_long_double() {
    naked_asm!("fldz", "ret")
}

/// The compiler has zeroed the result itself.
///
/// # Safety
/// It is called in place of a method whose result is in memory.
#[unsafe(naked)]
unsafe extern "C-unwind" fn answer_nil_in_memory() {
    naked_asm!("mov rax, rdi", "ret")
}
