//! The methods that take a format and its arguments. Stable Rust cannot define a variadic function, so each starts in
//! assembly, which makes the `va_list` that C would.

use objc_core::prelude::*;

use super::NSException;
use super::format::format;
use super::lend;
use crate::c::Object;
use crate::reflection::define;

/// Where an argument is passed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Word,
    Double,
    LongDouble,
}

/// A function is given a pointer to its `va_list` on both architectures.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct VaList {
    word_offset: u32,
    float_offset: u32,
    stack: *const u8,
    registers: *const u8,
}

#[cfg(target_arch = "aarch64")]
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct VaList {
    stack: *const u8,
    words_end: *const u8,
    floats_end: *const u8,
    word_offset: i32,
    float_offset: i32,
}

impl VaList {
    /// Where the next argument is.
    pub(super) fn next(&mut self, kind: Kind) -> *const u8 {
        self.next_in_registers(kind).unwrap_or_else(|| {
            let size = if kind == Kind::LongDouble { 16 } else { 8 };
            let argument = self.stack.map_addr(|address| address.next_multiple_of(size));
            self.stack = argument.wrapping_add(size);
            argument
        })
    }

    #[cfg(target_arch = "x86_64")]
    fn next_in_registers(&mut self, kind: Kind) -> Option<*const u8> {
        let (offset, size, end) = match kind {
            Kind::Word => (&mut self.word_offset, 8, 48),
            Kind::Double => (&mut self.float_offset, 16, 176),
            Kind::LongDouble => return None,
        };
        (*offset < end).then(|| self.registers.wrapping_add(std::mem::replace(offset, *offset + size) as usize))
    }

    #[cfg(target_arch = "aarch64")]
    fn next_in_registers(&mut self, kind: Kind) -> Option<*const u8> {
        let (offset, size, end) = match kind {
            Kind::Word => (&mut self.word_offset, 8, self.words_end),
            Kind::Double | Kind::LongDouble => (&mut self.float_offset, 16, self.floats_end),
        };
        (*offset < 0).then(|| end.wrapping_offset(std::mem::replace(offset, *offset + size) as isize))
    }

    /// # Safety
    /// The next argument is an object.
    pub(super) unsafe fn next_object(&mut self) -> Object {
        // SAFETY: the next argument is an object.
        unsafe { *self.next(Kind::Word).cast() }
    }
}

/// An IMP that calls `$body` with its receiver and a list of every argument after the selector.
macro_rules! variadic {
    ($visibility:vis $name:ident, $body:ident) => {
        /// # Safety
        /// It is called with the arguments that the function behind it reads.
        #[unsafe(naked)]
        $visibility unsafe extern "C-unwind" fn $name() {
            #[cfg(target_arch = "x86_64")]
            std::arch::naked_asm!(
                ".cfi_startproc",
                "sub rsp, 200",
                ".cfi_adjust_cfa_offset 200",
                "mov [rsp + 16], rdx",
                "mov [rsp + 24], rcx",
                "mov [rsp + 32], r8",
                "mov [rsp + 40], r9",
                ".irp n, 0, 1, 2, 3, 4, 5, 6, 7",
                "movaps [rsp + 48 + 16 * \\n], xmm\\n",
                ".endr",
                "mov dword ptr [rsp + 176], 16",
                "mov dword ptr [rsp + 180], 48",
                "lea rax, [rsp + 208]",
                "mov [rsp + 184], rax",
                "mov [rsp + 192], rsp",
                "lea rsi, [rsp + 176]",
                "call {}",
                "add rsp, 200",
                ".cfi_adjust_cfa_offset -200",
                "ret",
                ".cfi_endproc",
                sym $body,
            );
            #[cfg(target_arch = "aarch64")]
            std::arch::naked_asm!(
                ".cfi_startproc",
                "stp x29, x30, [sp, #-224]!",
                ".cfi_def_cfa_offset 224",
                ".cfi_offset x29, -224",
                ".cfi_offset x30, -216",
                "mov x29, sp",
                "stp q0, q1, [sp, #48]",
                "stp q2, q3, [sp, #80]",
                "stp q4, q5, [sp, #112]",
                "stp q6, q7, [sp, #144]",
                "stp x2, x3, [sp, #176]",
                "stp x4, x5, [sp, #192]",
                "stp x6, x7, [sp, #208]",
                "add x9, sp, #224",
                "add x10, sp, #176",
                "stp x9, x9, [sp, #16]",
                "str x10, [sp, #32]",
                "mov w9, #-48",
                "mov w10, #-128",
                "stp w9, w10, [sp, #40]",
                "add x1, sp, #16",
                "bl {}",
                "ldp x29, x30, [sp], #224",
                ".cfi_def_cfa_offset 0",
                ".cfi_restore x29",
                ".cfi_restore x30",
                "ret",
                ".cfi_endproc",
                sym $body,
            );
        }
    };
}

pub(super) use variadic;

variadic!(string_with_format, make_string);
variadic!(raise_with_format, raise);

/// # Safety
/// The arguments are a format, and those that it calls for.
unsafe extern "C-unwind" fn make_string(_: &Class, arguments: &mut VaList) -> Object {
    // SAFETY: the sender answers for the arguments.
    lend(Id::<NSString>::from(unsafe { format(arguments.next_object(), arguments) }))
}

/// # Safety
/// The arguments are a name, a format, and those that it calls for.
unsafe extern "C-unwind" fn raise(class: &'static Class, arguments: &mut VaList) {
    // SAFETY: the sender answers for the arguments.
    let (name, reason) = unsafe { (arguments.next_object(), format(arguments.next_object(), arguments)) };
    NSException::raise_new(class, name.and_then(AnyObject::downcast_ref).map(NSString::retain), reason.into())
}

pub(super) fn start() {
    // SAFETY: each has its encoding.
    unsafe {
        define(NSString::class().isa(), sel!(stringWithFormat:), string_with_format, c"@24@0:8@16", true);
        define(NSException::class().isa(), sel!(raise:format:), raise_with_format, c"v32@0:8@16@24", true);
    }
}
