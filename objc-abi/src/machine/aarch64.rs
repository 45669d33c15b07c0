//! The AAPCS64 calling convention.

use std::alloc::Layout;
use std::arch::naked_asm;
use std::mem::offset_of;

use objc_core::Imp;
use objc_core::encoding::Encoding;

use super::call::receive;
use super::frame::{Passing, Place, Registers, Taken};
use super::scalars::{Kind, scalars};
use super::trampoline::{Fork, Slot};

/// The size of each member, if the type is one to four floating-point numbers of one kind and nothing else.
fn homogeneous_member(encoding: &Encoding, size: usize) -> Result<Option<usize>, String> {
    if size > 4 * 16 {
        return Ok(None);
    }
    let scalars = scalars(encoding)?;
    Ok(scalars.first().map(|first| first.bytes.len()).filter(|&member| {
        size <= 4 * member
            && scalars.iter().all(|scalar| scalar.kind == Kind::Float && scalar.bytes.len() == member)
            && (0..size).step_by(member).all(|start| scalars.iter().any(|scalar| scalar.bytes.start == start))
    }))
}

pub(super) fn place_argument(encoding: &Encoding, layout: Layout, taken: &mut Taken) -> Result<Passing, String> {
    let size = layout.size();
    let parts = |step: usize| (0..size).step_by(step).map(move |start| start..size.min(start + step));
    // A value that misses the registers also closes those of its kind to later ones.
    if let Some(member) = homogeneous_member(encoding, size)? {
        if taken.vector + size / member <= 8 {
            return Ok(Passing::Direct(parts(member).map(|bytes| (bytes, taken.next_vector())).collect()));
        }
        taken.vector = 8;
    } else if size > 16 {
        let place = if taken.general < 8 { taken.next_general() } else { taken.next_stack(Layout::new::<usize>()) };
        return Ok(Passing::Indirect(place));
    } else {
        taken.general = taken.general.next_multiple_of(layout.align().div_ceil(8));
        if taken.general + size.div_ceil(8) <= 8 {
            return Ok(Passing::Direct(parts(8).map(|bytes| (bytes, taken.next_general())).collect()));
        }
        taken.general = 8;
    }
    Ok(Passing::whole(size, taken.next_stack(layout)))
}

pub(super) fn place_result(encoding: &Encoding, layout: Layout, _: &mut Taken) -> Result<Passing, String> {
    Ok(match place_argument(encoding, layout, &mut Taken::default())? {
        Passing::Indirect(_) => Passing::Indirect(Place::General(8)),
        direct => direct,
    })
}

pub(super) fn x87_results(_: &Passing) -> usize {
    0
}

/// Fills a zeroed page with stubs that leave their slot's address in `x17`.
pub(super) fn write_stubs(page: &mut [u8]) {
    unsafe extern "C" {
        fn __clear_cache(start: *mut u8, end: *mut u8);
    }
    let words_back = (page.len() as u32 / 4).wrapping_neg() & 0x7_ffff;
    let stub = [
        0x1000_0011 | words_back << 5, // adr x17, …
        0xf940_0230,                   // ldr x16, [x17]
        0xd61f_0200,                   // br x16
    ]
    .map(u32::to_le_bytes)
    .concat();
    for place in page.chunks_mut(size_of::<Slot>()) {
        place[..stub.len()].copy_from_slice(&stub);
    }
    let range = page.as_mut_ptr_range();
    // SAFETY: the range is mapped.
    unsafe { __clear_cache(range.start, range.end) };
}

/// The address for a result in memory has a register of its own, so one entry serves.
pub(super) fn shifting_entry(_returns_in_memory: bool) -> Imp {
    shift
}

/// # Safety
/// Only a stub jumps here, with its slot's address in the scratch register.
#[unsafe(naked)]
unsafe extern "C-unwind" fn shift() {
    naked_asm!(
        "mov x1, x0",
        "ldr x0, [x17, #{context}]",
        "ldr x16, [x17, #{target}]",
        "br x16",
        context = const offset_of!(Slot, context),
        target = const offset_of!(Slot, target),
    )
}

/// # Safety
/// Only a stub jumps here, with its slot's address in the scratch register. The slot's context is a [`Fork`].
#[unsafe(naked)]
pub(super) unsafe extern "C-unwind" fn fork() {
    naked_asm!(
        "ldr x9, [x17, #{context}]",
        "ldr x10, [x9, #{start}]",
        "ldr x11, [x9, #{end}]",
        "ldr x12, [x9, #{inside}]",
        "ldr x16, [x17, #{target}]",
        "cmp x1, x10",
        "ccmp x1, x11, #2, hs",
        "csel x16, x12, x16, lo",
        "br x16",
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
        "stp x29, x30, [sp, #-32]!",
        ".cfi_def_cfa_offset 32",
        ".cfi_offset x29, -32",
        ".cfi_offset x30, -24",
        "mov x29, sp",
        ".cfi_def_cfa_register x29",
        "str x1, [x29, #16]",
        // Pushing a pair at a time cannot skip the guard page.
        "cbz x3, 3f",
        "2:",
        "subs x3, x3, #16",
        "ldr q0, [x2, x3]",
        "str q0, [sp, #-16]!",
        "b.ne 2b",
        "3:",
        "mov x16, x0",
        "mov x17, x1",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7",
        r"ldr q\n, [x17, #16 * \n]",
        r"ldr x\n, [x17, #{general} + 8 * \n]",
        ".endr",
        "ldr x8, [x17, #{general} + 64]",
        "blr x16",
        "ldr x17, [x29, #16]",
        "stp x0, x1, [x17, #{general}]",
        "stp q0, q1, [x17]",
        "stp q2, q3, [x17, #32]",
        "mov sp, x29",
        "ldp x29, x30, [sp], #32",
        ".cfi_def_cfa sp, 0",
        ".cfi_restore x29",
        ".cfi_restore x30",
        "ret",
        ".cfi_endproc",
        general = const Registers::GENERAL,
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
        "stp x29, x30, [sp, #-16]!",
        ".cfi_def_cfa_offset 16",
        ".cfi_offset x29, -16",
        ".cfi_offset x30, -8",
        "mov x29, sp",
        ".cfi_def_cfa_register x29",
        "sub sp, sp, #{size}",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7",
        r"str q\n, [sp, #16 * \n]",
        r"str x\n, [sp, #{general} + 8 * \n]",
        ".endr",
        "str x8, [sp, #{general} + 64]",
        "ldr x0, [x17, #{context}]",
        "mov x1, sp",
        "add x2, x29, #16",
        "bl {receive}",
        "ldp x0, x1, [sp, #{general}]",
        "ldp q0, q1, [sp]",
        "ldp q2, q3, [sp, #32]",
        "mov sp, x29",
        "ldp x29, x30, [sp], #16",
        ".cfi_def_cfa sp, 0",
        ".cfi_restore x29",
        ".cfi_restore x30",
        "ret",
        ".cfi_endproc",
        size = const size_of::<Registers>(),
        general = const Registers::GENERAL,
        context = const offset_of!(Slot, context),
        receive = sym receive,
    )
}
