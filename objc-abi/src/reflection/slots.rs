//! GNUstep's slots: a method's function, with a little more. Each lasts until its thread asks for another.

use std::cell::Cell;
use std::ffi::c_int;
use std::mem::{MaybeUninit, offset_of};
use std::ptr::{self, NonNull};

use objc_core::Imp;

use super::methods::{Description, class_getInstanceMethod};
use crate::c::{CSel, MaybeClass, Object, Text};
use crate::send::{Super, find_lasting, objc_msg_lookup_super, objc_msg_lookup2};

/// `struct objc_slot`. The newer `struct objc_slot2` is its IMP alone.
#[derive(Clone, Copy)]
#[repr(C)]
struct Slot {
    owner: MaybeClass,
    cached_for: MaybeClass,
    types: Text<'static>,
    /// Zero, which says not to keep the slot.
    version: c_int,
    imp: Imp,
    selector: CSel,
}

impl Slot {
    /// All that a send needs.
    fn of(imp: Imp, selector: CSel) -> Self {
        Self { owner: None, cached_for: None, types: selector.types().into(), version: 0, imp, selector }
    }

    fn lend(self) -> Option<NonNull<Self>> {
        thread_local! {
            static SLOT: Cell<MaybeUninit<Slot>> = const { Cell::new(MaybeUninit::uninit()) };
        }
        SLOT.set(MaybeUninit::new(self));
        SLOT.with(|slot| NonNull::new(slot.as_ptr().cast()))
    }
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_get_slot(class: MaybeClass, selector: CSel) -> Option<NonNull<Slot>> {
    let (imp, method) = (find_lasting(class?, selector.get()?)?, class_getInstanceMethod(class, selector)?);
    let Description { name, types } = method.description;
    Slot { owner: Some(method.class), cached_for: class, types, ..Slot::of(imp, name) }.lend()
}

/// A version of zero says not to keep the slot.
#[unsafe(no_mangle)]
extern "C-unwind" fn objc_get_slot2(class: MaybeClass, selector: CSel, version: Option<&mut u64>) -> *mut Imp {
    if let Some(version) = version {
        *version = 0;
    }
    objc_get_slot(class, selector)
        .map_or(ptr::null_mut(), |slot| slot.as_ptr().wrapping_byte_add(offset_of!(Slot, imp)).cast())
}

/// What a send compiles to under `-fobjc-legacy-dispatch`.
#[unsafe(no_mangle)]
extern "C-unwind" fn objc_msg_lookup_sender(receiver: &mut Object, selector: CSel) -> Option<NonNull<Slot>> {
    Slot::of(objc_msg_lookup2(receiver, selector), selector).lend()
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_slot_lookup_super(target: &Super, selector: CSel) -> Option<NonNull<Slot>> {
    Slot::of(objc_msg_lookup_super(target, selector), selector).lend()
}
