//! The registers and stack bytes of one call, and the places in them where a value can live.

use std::mem::{MaybeUninit, offset_of};
use std::ops::Range;

/// Sixteen aligned bytes, which may be padding. No type that we pass is aligned more strictly.
pub(super) type Chunk = MaybeUninit<u128>;

/// The argument registers before a call, and the result registers after it, each in the convention's order.
#[repr(C)]
pub(super) struct Registers {
    vector: [Chunk; 8],
    /// On aarch64 the ninth is `x8`, the address for a result in memory.
    general: [MaybeUninit<u64>; 9],
    /// On x86-64, how many `long double`s the result has. They pass between the x87 stack and `vector`.
    pub x87_results: usize,
}

impl Registers {
    pub const GENERAL: usize = offset_of!(Self, general);

    pub fn new() -> Self {
        Registers { vector: [Chunk::zeroed(); 8], general: [MaybeUninit::zeroed(); 9], x87_results: 0 }
    }
}

// The assembly addresses the vector registers from the start of the structure.
const _: () = assert!(offset_of!(Registers, vector) == 0);

/// A register by its number, or a byte offset into the arguments on the stack. Each has room for at least a word.
#[derive(Clone, Copy)]
pub(super) enum Place {
    General(usize),
    Vector(usize),
    Stack(usize),
}

pub(super) enum Passing {
    /// Each range of the value's bytes is at its own place.
    Direct(Vec<(Range<usize>, Place)>),
    /// The place holds the value's address.
    Indirect(Place),
}

impl Passing {
    pub fn whole(size: usize, place: Place) -> Self {
        Passing::Direct(vec![(0..size, place)])
    }
}

/// The registers and stack bytes that earlier arguments have taken.
#[derive(Default)]
pub(super) struct Taken {
    pub general: usize,
    pub vector: usize,
    pub stack: usize,
}

impl Taken {
    pub fn next_general(&mut self) -> Place {
        self.general += 1;
        Place::General(self.general - 1)
    }

    pub fn next_vector(&mut self) -> Place {
        self.vector += 1;
        Place::Vector(self.vector - 1)
    }

    pub fn next_stack(&mut self, layout: std::alloc::Layout) -> Place {
        let offset = self.stack.next_multiple_of(layout.align());
        self.stack = offset + layout.size().next_multiple_of(8);
        Place::Stack(offset)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub registers: *mut Registers,
    pub stack: *mut u8,
}

impl Frame {
    pub fn address(self, place: Place) -> *mut u8 {
        match place {
            Place::General(number) => self.registers.cast::<u8>().wrapping_add(Registers::GENERAL + 8 * number),
            Place::Vector(number) => self.registers.cast::<u8>().wrapping_add(16 * number),
            Place::Stack(offset) => self.stack.wrapping_add(offset),
        }
    }
}
