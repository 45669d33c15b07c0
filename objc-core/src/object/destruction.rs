//! Destroying instances. Every field is dropped once, whatever panics.

use std::alloc::{self, Layout};
use std::mem::needs_drop;
use std::ptr;

use super::allocation::declared_allocation;
use super::count::Header;
use super::{AnyObject, Class, DeclaredClass, Flags, IvarRecord, SideTable, StaticClass, nesting};
use crate::sync::Defer;
use crate::upcalls;

/// Ends an object whose count has just reached zero. It takes the isa, whose instance layout names this destructor.
pub(crate) type Destructor = unsafe fn(&AnyObject, &'static Class);

/// Drops the first `count` of some run-time ivars.
pub(crate) struct BuiltIvars<'a, I: Iterator<Item = &'a IvarRecord> + Clone> {
    pub(crate) memory: *mut u8,
    pub(crate) ivars: I,
    pub(crate) count: usize,
}

impl<'a, I: Iterator<Item = &'a IvarRecord> + Clone> Drop for BuiltIvars<'a, I> {
    fn drop(&mut self) {
        let memory = self.memory;
        // SAFETY: these were built, and each is visited once.
        for_each_despite_panics(self.ivars.clone().take(self.count), &|ivar| unsafe {
            ivar.storage.drop_in_place(memory.add(ivar.offset));
        });
    }
}

/// Visits every item even if one visit panics, as dropping a `Vec` does.
pub(crate) fn for_each_despite_panics<I: Iterator>(items: I, visit: &dyn Fn(I::Item)) {
    struct Rest<'v, I: Iterator>(I, &'v dyn Fn(I::Item));

    impl<I: Iterator> Drop for Rest<'_, I> {
        fn drop(&mut self) {
            self.0.by_ref().for_each(self.1);
        }
    }

    let mut rest = Rest(items.fuse(), visit);
    rest.0.by_ref().for_each(visit);
}

impl AnyObject {
    /// Runs the finalizers, drops the fields, then the attachments, and frees the memory.
    ///
    /// # Safety
    /// The count has just reached zero.
    #[inline(never)]
    pub(crate) unsafe fn destroy(&self) {
        // SAFETY: an object whose count has reached zero is no tagged pointer, and its isa names its destructor, which
        // rules out a tag.
        unsafe {
            let class = self.untagged_isa();
            (class.instance_layout().destroy)(self, class);
        }
    }

    /// With `is_extended` false, the class has no finalizer, run-time ivar or use count.
    ///
    /// # Safety
    /// The count has just reached zero, `class` is the isa, and the other arguments are those of its instance layout.
    #[inline(always)]
    pub(crate) unsafe fn destroy_as(
        &self,
        class: &'static Class,
        (layout, offset): (Layout, usize),
        is_extended: bool,
        drop_declared_fields: impl Fn(),
    ) {
        // SAFETY: the object is counted, and this is the only thread that still uses it. The guards run last to
        // first, each once, and nothing touches the object after the one that frees it.
        unsafe {
            let header = Header::of(self);
            header.mark_dying();
            let _use = Defer(|| {
                if is_extended {
                    class.remove_use()
                }
            });
            let _memory = Defer(move || match header.existing_side_table() {
                None => alloc::dealloc(self.memory().sub(offset), layout),
                Some(side_table) => SideTable::close(side_table, self.memory().sub(offset), layout),
            });
            let _declared_fields = Defer(drop_declared_fields);
            if is_extended {
                self.finalize(class);
            }
        }
    }

    /// # Safety
    /// Called once, by `destroy`.
    #[cold]
    unsafe fn finalize(&self, class: &'static Class) {
        let _ivars = BuiltIvars { memory: self.memory(), ivars: class.instance_layout().ivars(), count: usize::MAX };
        // SAFETY: the object is dying but whole, and no finalizer has run.
        unsafe { self.run_finalizers(class.ancestors()) }
    }

    /// # Safety
    /// The object is dying but whole, and these classes' finalizers have not run.
    pub(crate) unsafe fn run_finalizers(&self, classes: impl Iterator<Item = &'static Class>) {
        let finalizers = classes.take_while(|ancestor| ancestor.has(Flags::FINALIZES));
        for_each_despite_panics(finalizers.filter_map(|ancestor| ancestor.finalizer.get()), &|finalizer| {
            upcalls::run_finalizer(finalizer, self);
        });
    }
}

/// The [`Destructor`] of an instance that is exactly a `T`.
///
/// # Safety
/// The count has just reached zero, and `class` is the isa.
pub(super) unsafe fn destroy_declared<T: DeclaredClass>(object: &AnyObject, class: &'static Class) {
    // SAFETY: the object is dying and starts with a `T`. Its class has nothing more, or else `destroy_any` takes it.
    unsafe {
        if class.has(Flags::FINALIZES | Flags::DISPOSABLE | Flags::RELOADED)
            || Header::of(object).existing_side_table().is_some()
        {
            return destroy_any(object, class);
        }
        let destroy =
            || object.destroy_as(class, const { declared_allocation::<T>() }, false, || drop_fields::<T>(object));
        if T::NEEDS_DROP { nesting::run_or_postpone(object, destroy) } else { destroy() }
    }
}

/// The [`Destructor`] of any instance of a fixed size.
///
/// # Safety
/// The count has just reached zero, and `class` is the isa.
#[inline(never)]
pub(super) unsafe fn destroy_any(object: &AnyObject, class: &'static Class) {
    let layout = class.instance_layout();
    // SAFETY: the object is dying, and all that is passed on belongs to its class.
    unsafe {
        nesting::run_or_postpone(object, || {
            if class.has(Flags::HAS_OBJC) {
                return upcalls::send_dealloc(object, class);
            }
            let drop_fields = || layout.declared.map_or((), |own| (own.newest().declaration.drop_fields)(object));
            let is_extended = layout.has_ivars() || class.has(Flags::FINALIZES | Flags::DISPOSABLE);
            object.destroy_as(class, layout.allocation, is_extended, drop_fields);
        });
    }
}

/// Drops `T`'s own fields, then those of each superclass, up to an Objective-C one. Meanwhile the object's class is
/// that one.
///
/// # Safety
/// The object is dying, starts with a whole `T`, and is not used as one again.
#[inline]
pub(crate) unsafe fn drop_fields<T: DeclaredClass>(object: &AnyObject) {
    let Some(storage) = T::STORAGE.filter(|_| !T::IS_FOREIGN) else { return };
    // SAFETY: the object starts with a whole `T`, which holds for the superclass once `T`'s own fields are gone. The
    // class is built, because it has an instance, and has no field that the object lacks.
    unsafe {
        // A built-in class that stands for an Objective-C one keeps its fields until that one's `dealloc`.
        let is_objc = |above: &StaticClass| above.built().is_some_and(|above| above.has(Flags::OBJC));
        let _above = Defer(|| {
            if T::Super::NEEDS_DROP && !(cfg!(feature = "__libobjc") && T::Super::STORAGE.is_some_and(is_objc)) {
                drop_fields::<T::Super>(object);
            }
        });
        if needs_drop::<T>() {
            object.store_isa(storage.built().unwrap_unchecked());
            ptr::drop_in_place(object.memory().cast::<T>());
        }
    }
}
