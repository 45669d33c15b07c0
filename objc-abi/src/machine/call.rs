//! Makes and receives calls whose arguments are bytes.

use std::ptr;

use objc_core::Imp;

use super::arch;
use super::frame::{Chunk, Frame, Passing, Registers};
use super::layout::CallLayout;
use super::trampoline::{Slot, allocate};

impl CallLayout {
    /// Calls `imp`. Exceptions and panics pass through.
    ///
    /// # Safety
    /// `imp` is a function of this layout that may be called with `arguments`, each of which points to a value's bytes.
    /// `result` has room for [`result_size`](Self::result_size) bytes. No pointer need be aligned.
    pub(crate) unsafe fn call(&self, imp: Imp, arguments: &[*const u8], result: *mut u8) {
        assert_eq!(arguments.len(), self.arguments.len(), "wrong number of arguments");
        let mut registers = Registers::new();
        registers.x87_results = self.x87_results;
        let mut buffer = vec![Chunk::zeroed(); self.copy_chunks + self.stack_chunks];
        let copies = buffer.as_mut_ptr();
        let frame = Frame { registers: &raw mut registers, stack: copies.wrapping_add(self.copy_chunks).cast() };
        // SAFETY: the frame and the copies have the sizes that this layout asks for, `imp` takes these arguments, and
        // `result` has room.
        unsafe {
            // The callee may change a value that it gets by address, and expects it aligned, so it gets a copy.
            for value in self.arguments.iter().chain([&self.result]) {
                if let Passing::Indirect(place) = value.passing {
                    frame.address(place).cast::<*mut u8>().write(value.copy_in(copies));
                }
            }
            for (value, &source) in self.arguments.iter().zip(arguments) {
                value.store(source, frame);
            }
            arch::invoke(imp, frame.registers, frame.stack, self.stack_chunks * size_of::<Chunk>());
            self.result.load(frame, result);
        }
    }
}

type Handler = dyn Fn(&[*const u8], *mut u8) + Sync;

pub(super) struct Capture {
    layout: &'static CallLayout,
    handler: &'static Handler,
}

/// An immortal IMP that gives `handler` the address of each argument and of a zeroed result, all aligned.
pub(crate) fn capturing_imp(layout: &'static CallLayout, handler: &'static Handler) -> Imp {
    let capture = Box::into_raw(Box::new(Capture { layout, handler }));
    allocate(Slot { entry: Some(arch::capture), context: capture.cast_const().cast(), target: ptr::null() })
}

/// What `arch::capture` calls once it has saved the argument registers. It reloads the result from them.
///
/// # Safety
/// `registers` and `stack` hold the arguments of a call with the layout that `capture` gives.
pub(super) unsafe extern "C-unwind" fn receive(capture: &Capture, registers: *mut Registers, stack: *mut u8) {
    let Capture { layout, handler } = *capture;
    let frame = Frame { registers, stack };
    let mut buffer = vec![Chunk::zeroed(); layout.copy_chunks];
    let copies = buffer.as_mut_ptr();
    let arguments = layout.arguments.iter().map(|value| {
        // SAFETY: the IMP was called with arguments of its layout, and `copies` has room for each.
        unsafe { value.load(frame, value.copy_in(copies)) };
        value.copy_in(copies).cast_const()
    });
    let result = layout.result.copy_in(copies);
    handler(&arguments.collect::<Vec<_>>(), result);
    // SAFETY: the frame is the caller's, and has this layout; the address for a result in memory is still where the
    // caller put it.
    unsafe {
        layout.result.store(result, frame);
        (*registers).x87_results = layout.x87_results;
    }
}
