//! Blocks as the implementations of methods.

use std::collections::BTreeMap;
use std::ffi::c_void;

use objc_core::__abi::Mutex;
use objc_core::{AnyObject, Imp};

use super::copying::_Block_copy;
use super::literal::{HAS_SIGNATURE, RETURNS_IN_MEMORY, RawBlock};
use crate::arc::Strong;
use crate::c::Object;
use crate::machine::{free_trampoline, trampoline};

/// The block behind each IMP, by the IMP's address.
static BLOCKS: Mutex<BTreeMap<usize, Strong>> = Mutex::new(BTreeMap::new());

/// # Safety
/// `block` is null or a live block.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn imp_implementationWithBlock(block: *const c_void) -> Option<Imp> {
    // SAFETY: the caller passes a block or null, and the table keeps the copy.
    let (copy, block) = unsafe {
        let copy = _Block_copy(block).cast::<AnyObject>().as_ref()?;
        (Strong(copy), RawBlock::of(copy))
    };
    let imp = trampoline(block.as_ptr().cast(), block.invoke(), block.has(HAS_SIGNATURE | RETURNS_IN_MEMORY));
    BLOCKS.lock().insert(imp as usize, copy);
    Some(imp)
}

#[unsafe(no_mangle)]
extern "C" fn imp_getBlock(imp: Option<Imp>) -> Object {
    BLOCKS.lock().get(&(imp? as usize)).map(|block| block.0)
}

/// # Safety
/// Nothing is calling `imp`, and nothing will.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn imp_removeBlock(imp: Option<Imp>) -> bool {
    let Some(imp) = imp else { return false };
    let block = BLOCKS.lock().remove(&(imp as usize));
    // SAFETY: the caller has finished with the IMP.
    block.is_some() && unsafe { free_trampoline(imp) }
}
