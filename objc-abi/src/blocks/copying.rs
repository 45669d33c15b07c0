//! Copying a block to the heap, and keeping what it captures.

use std::ffi::{c_int, c_void};
use std::ptr;

use objc_core::__abi::{Ordinary, id_from_raw, id_into_raw};
use objc_core::{AnyObject, Id, ObjectType};

use super::literal::{GLOBAL, Literal, ON_HEAP, RawBlock, layout_of_copy};
use super::{cells, classes};
use crate::arc::{release, release_in_header, retain};
use crate::c::Object;

/// A heap copy of a stack block, or another reference to any other.
pub(super) fn copy(block: RawBlock) -> Id<AnyObject> {
    if block.has(ON_HEAP) || block.has(GLOBAL) {
        return block.object().retain();
    }
    let (source, layout) = (block.as_ptr(), layout_of_copy(block.as_ptr().addr(), block.size()));
    // SAFETY: the copy has the original's size and description. It gets an owner only once its captures are its own.
    unsafe {
        let copy = classes::allocate(layout, (*source).flags, block.invoke(), block.descriptor());
        copy.as_ptr().add(1).cast::<u8>().copy_from(source.add(1).cast(), layout.size() - size_of::<Literal>());
        if let Some(copy_captures) = block.helpers().copy {
            copy_captures(copy.as_ptr(), source);
        }
        id_from_raw(copy.object())
    }
}

/// # Safety
/// `block` is null or a live block.
#[unsafe(no_mangle)]
pub(super) unsafe extern "C-unwind" fn _Block_copy(block: *const c_void) -> *mut c_void {
    // SAFETY: the caller passes a block or null.
    match unsafe { RawBlock::new(block) } {
        None => ptr::null_mut(),
        // Like `objc_retain`, this tolerates a block that is being deallocated.
        Some(block) if block.has(ON_HEAP) => {
            if let Some(counted) = Ordinary::regardless(block.object()) {
                // SAFETY: C releases what it copies.
                unsafe { counted.retain() };
            }
            block.as_ptr().cast()
        }
        Some(block) => id_into_raw(copy(block)).as_ptr().cast(),
    }
}

/// # Safety
/// `block` is null or a live block.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn objc_retainBlock(block: *const c_void) -> *mut c_void {
    // SAFETY: the caller passes a block or null.
    unsafe { _Block_copy(block) }
}

/// # Safety
/// `block` is null or a live block, and the caller owns a reference if it is on the heap.
#[unsafe(no_mangle)]
pub(super) unsafe extern "C-unwind" fn _Block_release(block: *const c_void) {
    // SAFETY: the caller passes null or a block, and gives up a reference if it is on the heap.
    unsafe {
        release_in_header(block.cast::<AnyObject>().as_ref().filter(|object| RawBlock::of(object).has(ON_HEAP)));
    }
}

/// Retains a block on the heap, unless it is being deallocated. Any other block lives.
#[unsafe(no_mangle)]
extern "C" fn _Block_tryRetain(block: Object) -> bool {
    block.is_some_and(|block| Ordinary::regardless(block).is_none_or(Ordinary::retain_if_alive))
}

#[unsafe(no_mangle)]
extern "C" fn _Block_isDeallocating(block: Object) -> bool {
    block.is_some_and(|block| block.retain_count() == Some(0))
}

// What a helper says that it is copying or disposing of. With any other bits the value is not owned: it is weak, or is
// the contents of a `__block` variable outside ARC.
const OBJECT: c_int = 3;
const BLOCK: c_int = 7;
const CELL: c_int = 8;
const WEAK_CELL: c_int = CELL | 16;

/// # Safety
/// `destination` is writable, and `value` is null or what `kind` says.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn _Block_object_assign(destination: *mut *mut c_void, value: *mut c_void, kind: c_int) {
    // SAFETY: a copy helper passes a field of the copy, and a value of the kind that it says.
    unsafe {
        destination.write(match kind {
            OBJECT => retain(value.cast::<AnyObject>().as_ref()).map_or(ptr::null_mut(), |kept| kept.as_ptr().cast()),
            BLOCK => _Block_copy(value),
            CELL | WEAK_CELL => cells::share(value.cast()).cast(),
            _ => value,
        });
    }
}

/// # Safety
/// `value` came from `_Block_object_assign` with this `kind`, and is not used again.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn _Block_object_dispose(value: *mut c_void, kind: c_int) {
    // SAFETY: the caller passes what `_Block_object_assign` stored, or a cell whose scope is ending.
    unsafe {
        match kind {
            OBJECT => release(value.cast::<AnyObject>().as_ref()),
            BLOCK => _Block_release(value),
            CELL | WEAK_CELL => cells::release(value.cast()),
            _ => {}
        }
    }
}
