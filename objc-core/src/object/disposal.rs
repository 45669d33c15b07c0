//! The end of an object that has a compiled class among its levels, or a size of its own.
//!
//! Rust levels below the compiled ones go first, while those still work. Then `dealloc` is sent, and the root class's
//! comes back to [`AnyObject::dispose`] for the rest.

use std::alloc::Layout;

use super::count::Header;
use super::layout::with_header;
use super::lifecycle::{BuiltIvars, for_each_despite_panics};
use super::{AnyObject, Class, Flags};
use crate::above;
use crate::selector::Site;
use crate::sync::Defer;

static DEALLOC: Site = Site::new("dealloc");

impl AnyObject {
    /// # Safety
    /// As for `destroy`, and `class` is the isa.
    #[inline]
    pub(super) unsafe fn send_dealloc(&self, class: &'static Class) {
        // SAFETY: the caller's promise.
        unsafe {
            Header::of(self).mark_dying();
            if class.has(Flags::OBJC) { self.dealloc_or_dispose() } else { self.drop_down_to_objc(class) }
        }
    }

    /// # Safety
    /// The object is dying, and its isa is a compiled class.
    #[inline(always)]
    unsafe fn dealloc_or_dispose(&self) {
        // SAFETY: the caller's promise.
        unsafe {
            if !above::send_if_cached(self, self.untagged_isa(), &DEALLOC) {
                self.send_dealloc_slowly();
            }
        }
    }

    /// # Safety
    /// As for `dealloc_or_dispose`.
    #[cold]
    #[inline(never)]
    unsafe fn send_dealloc_slowly(&self) {
        // SAFETY: the caller's promise.
        unsafe {
            if !above::send_reserved(self, DEALLOC.selector()) {
                self.dispose();
            }
        }
    }

    /// # Safety
    /// As for `send_dealloc`.
    #[cold]
    unsafe fn drop_down_to_objc(&self, class: &'static Class) {
        let Some(compiled) = class.ancestors().find(|level| level.has(Flags::OBJC)) else { return };
        let rust_levels = || class.ancestors().take_while(|level| *level != compiled);
        self.pin_allocation();
        // SAFETY: the caller's promise. The guards run last to first, and leave a whole instance of `compiled`.
        unsafe {
            let _dealloc = Defer(|| self.dealloc_or_dispose());
            let _isa = Defer(|| self.store_isa(compiled));
            let _declared = Defer(|| self.drop_declared(rust_levels()));
            let count = class.instance_layout().ivars().count() - compiled.instance_layout().ivars().count();
            let _ivars = BuiltIvars { memory: self.memory(), ivars: class.instance_layout().ivars(), count };
            self.run_finalizers(rust_levels());
        }
    }

    /// Drops the fields of the declared classes among `levels`. Each run of them between compiled ones is one value.
    ///
    /// # Safety
    /// The object is dying, and these levels have not been dropped.
    unsafe fn drop_declared(&self, levels: impl Iterator<Item = &'static Class>) {
        let mut is_new_run = true;
        let lowest_of_each_run = levels.filter_map(|level| {
            is_new_run |= level.has(Flags::OBJC);
            level.declared().filter(|_| std::mem::take(&mut is_new_run))
        });
        // SAFETY: the caller's promise.
        for_each_despite_panics(lowest_of_each_run, &|own| unsafe { (own.declaration.drop_levels)(self) });
    }

    /// # Safety
    /// The object has a header, and is not used again.
    #[inline]
    pub(crate) unsafe fn dispose(&self) {
        // SAFETY: the caller's promise, which rules out a tag.
        unsafe {
            let (class, instance_layout) = (self.untagged_isa(), self.untagged_isa().instance_layout());
            if !(instance_layout.is_only_objc && class.has_only(Flags::HAS_OBJC, Flags::FINALIZES)) {
                self.dispose_with_rust_levels(class);
            } else if class.has(Flags::DESTRUCTS) || Header::of(self).existing_side().is_some() {
                self.dispose_of_objc(class);
            } else {
                std::alloc::dealloc(self.memory().sub(instance_layout.allocation.1), instance_layout.allocation.0);
            }
        }
    }

    /// # Safety
    /// As for `dispose`, and `class` is the isa, which has only compiled ivars.
    #[inline(never)]
    unsafe fn dispose_of_objc(&self, class: &'static Class) {
        // SAFETY: the caller's promise.
        unsafe { self.destroy_as(class, class.instance_layout().allocation, false, || self.destruct_ivars(class)) }
    }

    /// # Safety
    /// As for `dispose`, and `class` is the isa.
    #[inline(never)]
    unsafe fn dispose_with_rust_levels(&self, class: &'static Class) {
        let instance_layout = class.instance_layout();
        // SAFETY: the caller's promise.
        unsafe {
            if !class.has(Flags::HAS_OBJC) {
                return (instance_layout.destroy)(self, class);
            }
            self.mark_dying();
            let _rust_levels = Defer(|| {
                self.destroy_as(class, instance_layout.allocation, true, || self.drop_declared(class.ancestors()))
            });
            self.destruct_ivars(class);
        }
    }

    /// # Safety
    /// The object is being disposed of, and `class` is the isa.
    #[inline(always)]
    unsafe fn destruct_ivars(&self, class: &Class) {
        if class.has(Flags::DESTRUCTS) {
            // SAFETY: the caller's promise.
            unsafe { above::destruct_ivars(self) }
        }
    }

    /// # Safety
    /// The object is about to be destroyed.
    #[inline]
    pub(crate) unsafe fn mark_dying(&self) {
        self.header().into_iter().for_each(Header::mark_dying);
    }
}

/// The destructor of a shape whose instances each know their own layout.
pub(super) unsafe fn destroy_sized(object: &AnyObject, class: &'static Class) {
    // SAFETY: the caller's promise; the function was given for the instances of this shape.
    unsafe {
        object.mark_dying();
        let layout = class.instance_layout().end_sized.map_or(Layout::new::<usize>(), |end| end(object));
        object.destroy_as(class, with_header(layout).expect("it was allocated"), false, || ());
    }
}
