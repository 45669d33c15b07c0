//! Classes by the address of their name. Code for GCC's runtime looks a class up for every message to it.

use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering};

use objc_core::{__abi, Class};

use crate::c::Text;

/// The last class that was found for a name at some such address. The text there may have changed since.
static SLOTS: [AtomicPtr<Class>; 2048] = [const { AtomicPtr::new(ptr::null_mut()) }; _];

#[inline(always)]
fn slot(name: Text) -> &'static AtomicPtr<Class> {
    &SLOTS[name.address().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (usize::BITS - SLOTS.len().ilog2())]
}

#[inline(always)]
pub(super) fn find(name: Text) -> Option<&'static Class> {
    // Acquire: pairs with the release in `remember`, so the class is seen whole.
    // SAFETY: a slot is null or a class, which is never freed.
    unsafe { slot(name).load(Ordering::Acquire).as_ref() }.filter(|class| name.is(class.name()))
}

pub(super) fn remember(name: Text, class: &'static Class) {
    if __abi::has_lasting_name(class) {
        // Release: pairs with the acquire in `find`.
        slot(name).store(ptr::from_ref(class).cast_mut(), Ordering::Release);
    }
}
