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
use crate::sync::Defer;

impl AnyObject {
    /// # Safety
    /// As for `destroy`, and `class` is the isa.
    #[inline]
    pub(super) unsafe fn send_dealloc(&self, class: &'static Class) {
        // SAFETY: the caller's promise.
        unsafe {
            self.mark_dying();
            let _dealloc = Defer(|| {
                if !above::send_reserved(self, crate::sel!("dealloc")) {
                    self.dispose();
                }
            });
            if !class.has(Flags::COMPILED) {
                self.drop_down_to_compiled(class);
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
            let class = self.untagged_isa();
            let shape = class.shape();
            if !class.has(Flags::HAS_COMPILED) {
                return (shape.destroy)(self, class);
            }
            self.mark_dying();
            let _rust_levels = Defer(|| {
                let drop_declared = || (!shape.is_only_compiled).then(|| self.drop_declared(class.ancestors()));
                self.destroy_as(class, shape.allocation, !shape.is_only_compiled, || _ = drop_declared());
            });
            if class.has(Flags::DESTRUCTS) {
                above::destruct_ivars(self);
            }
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
