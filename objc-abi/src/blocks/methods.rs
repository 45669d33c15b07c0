//! Blocks as the implementations of methods.

use std::collections::BTreeSet;
use std::ffi::c_void;
use std::ptr;
use std::sync::{Mutex, MutexGuard, PoisonError};

use objc_core::Imp;

use super::copying::{_Block_copy, _Block_release};
use super::literal::{HAS_SIGNATURE, RETURNS_IN_MEMORY, RawBlock};
use crate::machine::{free_trampoline, trampoline, trampoline_context};

/// The trampolines whose context is a block.
fn block_imps() -> MutexGuard<'static, BTreeSet<usize>> {
    static IMPS: Mutex<BTreeSet<usize>> = Mutex::new(BTreeSet::new());
    IMPS.lock().unwrap_or_else(PoisonError::into_inner)
}

#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn imp_implementationWithBlock(block: *const c_void) -> Option<Imp> {
    // SAFETY: the caller passes a block or null, and the IMP owns the copy.
    let block = unsafe { RawBlock::new(_Block_copy(block)) }?;
    let imp = trampoline(block.as_ptr().cast(), block.invoke(), block.has(HAS_SIGNATURE | RETURNS_IN_MEMORY));
    block_imps().insert(imp as usize);
    Some(imp)
}

#[unsafe(no_mangle)]
extern "C" fn imp_getBlock(imp: Option<Imp>) -> *const c_void {
    imp.filter(|&imp| block_imps().contains(&(imp as usize))).and_then(trampoline_context).unwrap_or(ptr::null())
}

#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn imp_removeBlock(imp: Option<Imp>) -> bool {
    let Some(imp) = imp.filter(|&imp| block_imps().remove(&(imp as usize))) else { return false };
    let block = trampoline_context(imp).unwrap_or(ptr::null());
    // SAFETY: the caller has finished with the IMP, which owned the block.
    unsafe {
        let was_live = free_trampoline(imp);
        _Block_release(block);
        was_live
    }
}
