//! The System V calling convention for x86-64.

use std::alloc::Layout;
use std::arch::naked_asm;
use std::mem::offset_of;

use objc_core::Imp;
use objc_core::encoding::Encoding;

use super::call::receive;
use super::frame::{Passing, Place, Registers, Taken};
use super::scalars::{Kind, scalars};
use super::trampoline::{Fork, Slot};

/// The class of eight bytes of a value.
#[derive(Clone, Copy, PartialEq)]
enum Class {
    Padding,
    Integer,
    Sse,
    X87,
    Memory,
}

impl Class {
    fn merge(self, other: Class) -> Class {
        match (self, other) {
            (Class::Padding, class) => class,
            (Class::Memory, _) => Class::Memory,
            (Class::Integer, _) | (_, Class::Integer) => Class::Integer,
            _ if self == other => self,
            _ => Class::Memory,
        }
    }
}

fn classify(encoding: &Encoding, layout: Layout) -> Result<[Class; 2], String> {
    if layout.size() > 16 {
        let two_long_doubles = matches!(encoding, Encoding::Complex(part) if **part == Encoding::LongDouble);
        return Ok([if two_long_doubles { Class::X87 } else { Class::Memory }; 2]);
    }
    let mut classes = [Class::Padding; 2];
    for scalar in scalars(encoding)? {
        let class = match scalar.kind {
            Kind::Integer => Class::Integer,
            Kind::Float if scalar.bytes.len() == 16 => Class::X87,
            Kind::Float => Class::Sse,
        };
        for merged in &mut classes[scalar.bytes.start / 8..scalar.bytes.end.div_ceil(8)] {
            *merged = merged.merge(class);
        }
    }
    Ok(classes)
}

/// Gives a value registers if there are enough for all of it.
fn in_registers(classes: [Class; 2], size: usize, taken: &mut Taken) -> Option<Passing> {
    let count = |wanted| classes.iter().filter(|&&class| class == wanted).count();
    if count(Class::X87) + count(Class::Memory) > 0
        || taken.general + count(Class::Integer) > 6
        || taken.vector + count(Class::Sse) > 8
    {
        return None;
    }
    let parts = [0, 8].into_iter().zip(classes).filter(|&(_, class)| class != Class::Padding).map(|(start, class)| {
        (start..size.min(start + 8), if class == Class::Sse { taken.next_vector() } else { taken.next_general() })
    });
    Some(Passing::Direct(parts.collect()))
}

pub(super) fn place_argument(encoding: &Encoding, layout: Layout, taken: &mut Taken) -> Result<Passing, String> {
    let registers = in_registers(classify(encoding, layout)?, layout.size(), taken);
    Ok(registers.unwrap_or_else(|| Passing::whole(layout.size(), taken.next_stack(layout))))
}

pub(super) fn place_result(encoding: &Encoding, layout: Layout, taken: &mut Taken) -> Result<Passing, String> {
    let classes = classify(encoding, layout)?;
    if classes == [Class::X87; 2] {
        let parts = (0..layout.size() / 16).map(|n| (16 * n..16 * n + X87_BYTES, Place::Vector(n)));
        return Ok(Passing::Direct(parts.collect()));
    }
    let registers = in_registers(classes, layout.size(), &mut Taken::default());
    Ok(registers.unwrap_or_else(|| Passing::Indirect(taken.next_general())))
}

/// The part of a `long double` that is not padding.
const X87_BYTES: usize = 10;

pub(super) fn x87_results(result: &Passing) -> usize {
    match result {
        Passing::Direct(parts) => parts.iter().filter(|(bytes, _)| bytes.len() == X87_BYTES).count(),
        Passing::Indirect(_) => 0,
    }
}

/// Fills a page with stubs that leave their slot's address in `r11`.
pub(super) fn write_stubs(page: &mut [u8]) {
    const END_OF_LEA: i32 = 11;
    let stub = [
        &[0xf3, 0x0f, 0x1e, 0xfa][..], // endbr64
        &[0x4c, 0x8d, 0x1d],           // lea r11, [rip + …]
        &(-(page.len() as i32) - END_OF_LEA).to_le_bytes(),
        &[0x41, 0xff, 0x23], // jmp [r11]
    ]
    .concat();
    page.fill(0xcc); // int3
    for place in page.chunks_mut(size_of::<Slot>()) {
        place[..stub.len()].copy_from_slice(&stub);
    }
}

pub(super) fn shifting_entry(returns_in_memory: bool) -> Imp {
    if returns_in_memory { shift_after_result } else { shift }
}

/// # Safety
/// Only a stub jumps here, with its slot's address in the scratch register.
#[unsafe(naked)]
unsafe extern "C-unwind" fn shift() {
    naked_asm!(
        "mov rsi, rdi",
        "mov rdi, [r11 + {context}]",
        "jmp [r11 + {target}]",
        context = const offset_of!(Slot, context),
        target = const offset_of!(Slot, target),
    )
}

/// # Safety
/// Only a stub jumps here, with its slot's address in the scratch register.
#[unsafe(naked)]
unsafe extern "C-unwind" fn shift_after_result() {
    naked_asm!(
        "mov rdx, rsi",
        "mov rsi, [r11 + {context}]",
        "jmp [r11 + {target}]",
        context = const offset_of!(Slot, context),
        target = const offset_of!(Slot, target),
    )
}

/// # Safety
/// Only a stub jumps here, with its slot's address in the scratch register. The slot's context is a [`Fork`].
#[unsafe(naked)]
pub(super) unsafe extern "C-unwind" fn fork() {
    naked_asm!(
        "mov r10, [r11 + {context}]",
        "cmp rsi, [r10 + {start}]",
        "jb 2f",
        "cmp rsi, [r10 + {end}]",
        "jae 2f",
        "jmp [r10 + {inside}]",
        "2:",
        "jmp [r11 + {target}]",
        context = const offset_of!(Slot, context),
        target = const offset_of!(Slot, target),
        start = const offset_of!(Fork, start),
        end = const offset_of!(Fork, end),
        inside = const offset_of!(Fork, inside),
    )
}

/// Calls `imp` with `registers` and `stack_len` bytes of `stack` (a multiple of 16), and saves the result registers.
///
/// # Safety
/// `imp` takes the arguments that `registers` and `stack` hold.
#[unsafe(naked)]
pub(super) unsafe extern "C-unwind" fn invoke(imp: Imp, registers: *mut Registers, stack: *const u8, stack_len: usize) {
    naked_asm!(
        ".cfi_startproc",
        "push rbp",
        ".cfi_def_cfa_offset 16",
        ".cfi_offset rbp, -16",
        "mov rbp, rsp",
        ".cfi_def_cfa_register rbp",
        "push rsi",
        "push rdi",
        // Pushing a word at a time cannot skip the guard page.
        "jrcxz 3f",
        "2:",
        "push qword ptr [rdx + rcx - 8]",
        "sub rcx, 8",
        "jnz 2b",
        "3:",
        "mov r11, rsi",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7",
        r"movaps xmm\n, [r11 + 16 * \n]",
        ".endr",
        "mov rdi, [r11 + {general}]",
        "mov rsi, [r11 + {general} + 8]",
        "mov rdx, [r11 + {general} + 16]",
        "mov rcx, [r11 + {general} + 24]",
        "mov r8, [r11 + {general} + 32]",
        "mov r9, [r11 + {general} + 40]",
        // A variadic callee wants an upper bound on the vector registers in use.
        "mov eax, 8",
        "call [rbp - 16]",
        "mov r11, [rbp - 8]",
        "mov [r11 + {general}], rax",
        "mov [r11 + {general} + 8], rdx",
        "movaps [r11], xmm0",
        "movaps [r11 + 16], xmm1",
        "mov rcx, [r11 + {x87}]",
        "jrcxz 5f",
        "4:",
        "fstp tbyte ptr [r11]",
        "add r11, 16",
        "loop 4b",
        "5:",
        "leave",
        ".cfi_def_cfa rsp, 8",
        "ret",
        ".cfi_endproc",
        general = const Registers::GENERAL,
        x87 = const offset_of!(Registers, x87_results),
    )
}

/// The entry of a capturing IMP: saves the argument registers around a call to [`receive`].
///
/// # Safety
/// Only a stub jumps here, with the address of a slot whose context is a capture.
#[unsafe(naked)]
pub(super) unsafe extern "C-unwind" fn capture() {
    naked_asm!(
        ".cfi_startproc",
        "push rbp",
        ".cfi_def_cfa_offset 16",
        ".cfi_offset rbp, -16",
        "mov rbp, rsp",
        ".cfi_def_cfa_register rbp",
        "sub rsp, {size}",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7",
        r"movaps [rsp + 16 * \n], xmm\n",
        ".endr",
        "mov [rsp + {general}], rdi",
        "mov [rsp + {general} + 8], rsi",
        "mov [rsp + {general} + 16], rdx",
        "mov [rsp + {general} + 24], rcx",
        "mov [rsp + {general} + 32], r8",
        "mov [rsp + {general} + 40], r9",
        "mov rdi, [r11 + {context}]",
        "mov rsi, rsp",
        "lea rdx, [rbp + 16]",
        "call {receive}",
        // For a result in memory this returns its address, as the convention asks.
        "mov rax, [rsp + {general}]",
        "mov rdx, [rsp + {general} + 8]",
        "movaps xmm0, [rsp]",
        "movaps xmm1, [rsp + 16]",
        "imul rcx, [rsp + {x87}], 16",
        "jrcxz 3f",
        "2:",
        "fld tbyte ptr [rsp + rcx - 16]",
        "sub rcx, 16",
        "jnz 2b",
        "3:",
        "leave",
        ".cfi_def_cfa rsp, 8",
        "ret",
        ".cfi_endproc",
        size = const size_of::<Registers>(),
        general = const Registers::GENERAL,
        x87 = const offset_of!(Registers, x87_results),
        context = const offset_of!(Slot, context),
        receive = sym receive,
    )
}
