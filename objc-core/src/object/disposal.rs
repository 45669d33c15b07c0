//! The end of an object that has a compiled class among its levels, or a size of its own.
//!
//! Rust levels below the compiled ones go first, while those still work. Then `dealloc` is sent, and the root class's
//! comes back to [`AnyObject::dispose`] for the rest.

use std::alloc::Layout;

use super::count::Header;
use super::lifecycle::{BuiltIvars, for_each_despite_panics};
use super::shape::with_header;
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
            if class.has(Flags::COMPILED) { self.dealloc_or_dispose() } else { self.drop_down_to_compiled(class) }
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
    unsafe fn drop_down_to_compiled(&self, class: &'static Class) {
        let Some(compiled) = class.ancestors().find(|level| level.has(Flags::COMPILED)) else { return };
        let rust_levels = || class.ancestors().take_while(|level| *level != compiled);
        self.pin_allocation();
        // SAFETY: the caller's promise. The guards run last to first, and leave a whole instance of `compiled`.
        unsafe {
            let _dealloc = Defer(|| self.dealloc_or_dispose());
            let _isa = Defer(|| self.store_isa(compiled));
            let _declared = Defer(|| self.drop_declared(rust_levels()));
            let count = class.shape().ivars().count() - compiled.shape().ivars().count();
            let _ivars = BuiltIvars { memory: self.memory(), ivars: class.shape().ivars(), count };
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
            is_new_run |= level.has(Flags::COMPILED);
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
            let (class, shape) = (self.untagged_isa(), self.untagged_isa().shape());
            if !(shape.is_only_compiled && class.has_only(Flags::HAS_COMPILED, Flags::FINALIZES)) {
                self.dispose_with_rust_levels(class);
            } else if class.has(Flags::DESTRUCTS) || Header::of(self).existing_side().is_some() {
                self.dispose_of_compiled(class);
            } else {
                std::alloc::dealloc(self.memory().sub(shape.allocation.1), shape.allocation.0);
            }
        }
    }

    /// # Safety
    /// As for `dispose`, and `class` is the isa, which has only compiled ivars.
    #[inline(never)]
    unsafe fn dispose_of_compiled(&self, class: &'static Class) {
        // SAFETY: the caller's promise.
        unsafe { self.destroy_as(class, class.shape().allocation, false, || self.destruct_ivars(class)) }
    }

    /// # Safety
    /// As for `dispose`, and `class` is the isa.
    #[inline(never)]
    unsafe fn dispose_with_rust_levels(&self, class: &'static Class) {
        let shape = class.shape();
        // SAFETY: the caller's promise.
        unsafe {
            if !class.has(Flags::HAS_COMPILED) {
                return (shape.destroy)(self, class);
            }
            self.mark_dying();
            let _rust_levels =
                Defer(|| self.destroy_as(class, shape.allocation, true, || self.drop_declared(class.ancestors())));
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
        let layout = class.shape().end_sized.map_or(Layout::new::<usize>(), |end| end(object));
        object.destroy_as(class, with_header(layout).expect("it was allocated"), false, || ());
    }
}
