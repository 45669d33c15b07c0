//! Handing a returned object straight to a caller that wants to own it.
//!
//! The callee autoreleases as ever, and notes where it returns to. If the very next thing that the caller does is to
//! claim the object, its own return address is just past that one, and it takes the reference back out of the pool.
//! Any other caller leaves it there, so one that counts on the pool is never surprised.

use std::arch::naked_asm;

use objc_core::__abi::{self, Ordinary};

use super::{autorelease, release, retain};
use crate::c::{Object, give};

/// How many bytes of moves and markers a compiler puts between the two calls, the second included.
const GREATEST_DISTANCE: usize = 32;

/// Exports a function that passes its argument and its return address to `$body`.
macro_rules! with_return_address {
    ($symbol:literal, $name:ident, $body:ident) => {
        /// # Safety
        /// It is called with nil or a live object, as the function that it jumps to is.
        #[unsafe(export_name = $symbol)]
        #[unsafe(naked)]
        unsafe extern "C-unwind" fn $name() {
            #[cfg(target_arch = "x86_64")]
            naked_asm!("mov rsi, [rsp]", "jmp {}", sym $body);
            #[cfg(target_arch = "aarch64")]
            naked_asm!("mov x1, x30", "b {}", sym $body);
        }
    };
}

with_return_address!("objc_autoreleaseReturnValue", autorelease_return_value, offer);
with_return_address!("objc_retainAutoreleaseReturnValue", retain_autorelease_return_value, retain_and_offer);
with_return_address!("objc_retainAutoreleasedReturnValue", retain_autoreleased_return_value, claim);
with_return_address!("objc_unsafeClaimAutoreleasedReturnValue", unsafe_claim_return_value, claim_and_release);

extern "C-unwind" fn offer(object: Object, return_address: usize) -> Object {
    if Ordinary::new(object?).is_none() {
        return autorelease(object);
    }
    // SAFETY: the caller gives up a reference.
    __abi::autorelease_marked(unsafe { __abi::id_from_raw(object?) }, return_address);
    object
}

extern "C-unwind" fn retain_and_offer(object: Object, return_address: usize) -> Object {
    let Some(ordinary) = Ordinary::new(object?) else { return offer(retain(object), return_address) };
    // SAFETY: the pool takes the reference that is counted here.
    unsafe {
        ordinary.retain();
        __abi::autorelease_marked(__abi::id_from_raw(object?), return_address);
    }
    object
}

#[inline(always)]
fn take_offered(object: Object, return_address: usize) -> Object {
    let is_next = |offered_to| return_address.wrapping_sub(offered_to) <= GREATEST_DISTANCE;
    // SAFETY: that autorelease was made only to return the object to this caller.
    unsafe { __abi::take_marked(object?, is_next) }.map(give)
}

extern "C-unwind" fn claim(object: Object, return_address: usize) -> Object {
    take_offered(object, return_address).or_else(|| retain(object))
}

extern "C-unwind" fn claim_and_release(object: Object, return_address: usize) -> Object {
    // SAFETY: the pool's reference has just become ours.
    unsafe { release(take_offered(object, return_address)) };
    object
}
