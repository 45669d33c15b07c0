//! A block in memory, as clang lays it out.

use std::alloc::Layout;
use std::ffi::{CStr, c_char, c_void};
use std::ptr;

use objc_core::AnyObject;

/// The block is on the stack, yet claims to be global so that nothing copies it.
pub(super) const NO_ESCAPE: u32 = 1 << 23;
/// Set by the runtime on its copies of blocks and cells.
pub(super) const ON_HEAP: u32 = 1 << 24;
/// The captures need more than a copy of their bytes.
pub(super) const HAS_HELPERS: u32 = 1 << 25;
pub(super) const GLOBAL: u32 = 1 << 28;
pub(super) const RETURNS_IN_MEMORY: u32 = 1 << 29;
pub(super) const HAS_SIGNATURE: u32 = 1 << 30;

/// The start of every block. Its captures follow.
#[repr(C)]
pub(super) struct Literal {
    pub isa: *const c_void,
    pub flags: u32,
    /// Unused by Objective-C code. On the heap, the alignment of the allocation.
    pub align: u32,
    /// Takes the block, then its arguments.
    pub invoke: *const c_void,
    pub descriptor: *const Descriptor,
}

/// [`Helpers`] follow if the block has them, and then the signature if it has that.
#[repr(C)]
pub(super) struct Descriptor {
    pub reserved: usize,
    pub size: usize,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub(super) struct Helpers {
    pub copy: Option<unsafe extern "C-unwind" fn(destination: *mut Literal, source: *const Literal)>,
    pub dispose: Option<unsafe extern "C-unwind" fn(*mut Literal)>,
}

/// A pointer to a live block. It is not a reference, since helpers reach the captures through it.
#[derive(Clone, Copy)]
pub(super) struct RawBlock(*mut Literal);

impl RawBlock {
    /// # Safety
    /// `block` is null, or a block that lives while the result is used.
    pub unsafe fn new<T>(block: *const T) -> Option<Self> {
        (!block.is_null()).then(|| RawBlock(block.cast_mut().cast()))
    }

    /// # Safety
    /// The object is a block that lives while the result is used.
    pub unsafe fn of(object: &AnyObject) -> Self {
        RawBlock(object.as_ptr().cast())
    }

    pub fn as_ptr(self) -> *mut Literal {
        self.0
    }

    pub fn object(&self) -> &AnyObject {
        // SAFETY: a live block is an object.
        unsafe { &*ptr::with_exposed_provenance(self.0.expose_provenance()) }
    }

    pub fn has(self, flags: u32) -> bool {
        // SAFETY: the block is live, and its flags do not change.
        unsafe { (*self.0).flags & flags == flags }
    }

    pub fn invoke(self) -> *const c_void {
        // SAFETY: the block is live.
        unsafe { (*self.0).invoke }
    }

    pub fn descriptor(self) -> *const Descriptor {
        // SAFETY: the block is live.
        unsafe { (*self.0).descriptor }
    }

    pub fn size(self) -> usize {
        // SAFETY: every block has a descriptor.
        unsafe { (*self.descriptor()).size }
    }

    pub fn helpers(self) -> Helpers {
        // SAFETY: the flag says that they are there.
        let helpers = self.has(HAS_HELPERS).then(|| unsafe { self.descriptor().add(1).cast::<Helpers>().read() });
        helpers.unwrap_or(Helpers { copy: None, dispose: None })
    }

    /// The type encoding, in which the block itself is the first argument.
    pub fn signature(&self) -> Option<&CStr> {
        let helpers = if self.has(HAS_HELPERS) { size_of::<Helpers>() } else { 0 };
        // SAFETY: the flag says that the word is there; it is null or a string that outlives the block.
        unsafe {
            let text =
                self.has(HAS_SIGNATURE).then(|| *self.descriptor().add(1).byte_add(helpers).cast::<*const c_char>())?;
            (!text.is_null()).then(|| CStr::from_ptr(text))
        }
    }
}

/// The layout for a heap copy of the `size` bytes of a block or cell at `address`.
///
/// Nothing records how its contents are aligned. But they are no more aligned than the original, and one that needs
/// more than `malloc` gives starts that far in, behind the header, and is as large again.
pub(super) fn layout_of_copy(address: usize, size: usize) -> Layout {
    let align = 1 << address.trailing_zeros().min((size / 2).max(1).ilog2()).clamp(4, 12);
    Layout::from_size_align(size, align).expect("the original is in memory")
}
