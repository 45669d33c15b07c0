//! GNUstep's slots: a method's function, for C to cache.

use std::cell::Cell;
use std::ffi::c_int;
use std::mem::{MaybeUninit, offset_of};
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicU64, Ordering};

use objc_core::Imp;

use super::methods::{Description, MethodRecord, class_getInstanceMethod};
use crate::c::{CSel, MaybeClass, Object, Text};
use crate::send::{Super, class_of, find_lasting, objc_msg_lookup_super, objc_msg_lookup2};

/// `struct objc_slot`. Each lasts until its thread asks for another.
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

    /// The newer `struct objc_slot2`, which is the IMP alone.
    fn lend_imp(self) -> *const Imp {
        self.lend().map_or(ptr::null(), |slot| slot.as_ptr().wrapping_byte_add(offset_of!(Self, imp)).cast())
    }
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_get_slot(class: MaybeClass, selector: CSel) -> Option<NonNull<Slot>> {
    let (imp, method) = (find_lasting(class?, selector.get()?)?, class_getInstanceMethod(class, selector)?);
    let Description { name, types } = method.description;
    Slot { owner: Some(method.class), cached_for: class, types, ..Slot::of(imp, name) }.lend()
}

/// Goes up with every change to a method, so a slot holds for as long as this stays the same. It is never zero.
#[unsafe(export_name = "objc_method_cache_version")]
static CACHE_VERSION: AtomicU64 = AtomicU64::new(1);

pub(crate) fn advance_cache_version() {
    // Release: pairs with the acquire in `objc_get_slot2`, so a lookup that sees the new number sees the change.
    CACHE_VERSION.fetch_add(1, Ordering::Release);
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_get_slot2(
    class: MaybeClass,
    selector: CSel,
    version: Option<&mut u64>,
) -> Option<&'static MethodRecord> {
    if let Some(version) = version {
        // Acquire: pairs with the release in `advance_cache_version`.
        *version = CACHE_VERSION.load(Ordering::Acquire);
    }
    class_getInstanceMethod(class, selector).map(MethodRecord::as_slot)
}

/// The slot of what a send would call. Its version is zero, which says not to keep it, unless that is a method's own
/// function.
#[unsafe(no_mangle)]
extern "C-unwind" fn objc_slot_lookup_version(
    receiver: &mut Object,
    selector: CSel,
    version: Option<&mut u64>,
) -> *const Imp {
    let (class, mut current) = (receiver.map(class_of), 0);
    let imp = objc_msg_lookup2(receiver, selector);
    let is_called = |method: &&MethodRecord| method.imp().is_some_and(|own| ptr::fn_addr_eq(own, imp));
    let method = objc_get_slot2(class, selector, Some(&mut current)).filter(is_called);
    if let Some(version) = version {
        *version = method.map_or(0, |_| current);
    }
    method.map_or_else(|| Slot::of(imp, selector).lend_imp(), |method| ptr::from_ref(method).cast())
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objc_slot_lookup_super2(target: &Super, selector: CSel) -> *const Imp {
    Slot::of(objc_msg_lookup_super(target, selector), selector).lend_imp()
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
