//! The life of an object that has an Objective-C class among its ancestors, or a size of its own.
//!
//! Rust classes below the Objective-C ones go first, while those still work. Then `dealloc` is sent, and the root
//! class's comes back to [`AnyObject::dispose`] for the rest.

use std::alloc::Layout;
use std::cell::Cell;
use std::mem::{self, ManuallyDrop};

use crate::error::OrRaise;
use crate::method::{Imp, Implementation};
use crate::object::{AnyObject, BuiltIvars, Class, Flags, Header, Id, for_each_despite_panics, nesting, with_header};
use crate::registry::{ensure_initialized, lock};
use crate::selector::{Sel, Site};
use crate::sync::Defer;

static DEALLOC: Site = Site::new("dealloc");

/// # Safety
/// The object's count has just reached zero, and `class` is its isa.
#[inline]
pub(crate) unsafe fn send_dealloc(object: &AnyObject, class: &'static Class) {
    // SAFETY: an object with a count has a header, and this one is dying.
    unsafe {
        Header::of(object).mark_dying();
        if class.has(Flags::OBJC) { object.dealloc_or_dispose() } else { object.drop_down_to_objc(class) }
    }
}

impl AnyObject {
    /// # Safety
    /// The object is dying, and its isa is an Objective-C class.
    #[inline(always)]
    unsafe fn dealloc_or_dispose(&self) {
        // SAFETY: the object is dying, so it is no tagged pointer and is due its `dealloc`.
        unsafe {
            if !send_if_cached(self, self.untagged_isa(), &DEALLOC) {
                self.send_dealloc_slowly();
            }
        }
    }

    /// # Safety
    /// As for `dealloc_or_dispose`.
    #[cold]
    #[inline(never)]
    unsafe fn send_dealloc_slowly(&self) {
        // SAFETY: the object is dying, and is due its `dealloc`.
        unsafe {
            if !send_reserved(self, DEALLOC.selector()) {
                self.dispose();
            }
        }
    }

    /// # Safety
    /// As for `send_dealloc`.
    #[cold]
    unsafe fn drop_down_to_objc(&self, class: &'static Class) {
        let Some(objc_class) = class.ancestors().find(|ancestor| ancestor.has(Flags::OBJC)) else { return };
        let rust_classes = || class.ancestors().take_while(|ancestor| *ancestor != objc_class);
        self.pin_allocation();
        // SAFETY: the object is dying and still whole. The guards run last to first, and leave a whole instance of
        // `objc_class`.
        unsafe {
            let _dealloc = Defer(|| self.dealloc_or_dispose());
            let _isa = Defer(|| self.force_isa(super::headerless::with_header(objc_class)));
            let _declared = Defer(|| self.drop_declared(rust_classes()));
            let count = class.instance_layout().ivars().count() - objc_class.instance_layout().ivars().count();
            let _ivars = BuiltIvars { memory: self.memory(), ivars: class.instance_layout().ivars(), count };
            self.run_finalizers(rust_classes());
        }
    }

    /// Drops the fields of the declared classes among `classes`. Each run of them between Objective-C ones is one
    /// value.
    ///
    /// # Safety
    /// The object is dying, and these classes have not been dropped.
    unsafe fn drop_declared(&self, classes: impl Iterator<Item = &'static Class>) {
        let mut is_new_run = true;
        let lowest_of_each_run = classes.filter_map(|ancestor| {
            is_new_run |= ancestor.has(Flags::OBJC);
            ancestor.declared().filter(|_| std::mem::take(&mut is_new_run))
        });
        // SAFETY: the object is dying, and each of these runs of classes is dropped once.
        for_each_despite_panics(lowest_of_each_run, &|own| unsafe { (own.newest().declaration.drop_fields)(self) });
    }

    /// # Safety
    /// The object has a header, and is not used again.
    #[inline]
    pub(crate) unsafe fn dispose(&self) {
        // SAFETY: an object with a header is no tagged pointer, and nothing uses this one again, which rules out a tag.
        unsafe {
            let (class, instance_layout) = (self.untagged_isa(), self.untagged_isa().instance_layout());
            if !(instance_layout.is_only_objc && class.has_only(Flags::HAS_OBJC, Flags::FINALIZES | Flags::DISPOSABLE))
            {
                self.dispose_with_rust_classes(class, Some(class));
            } else if class.has(Flags::DESTRUCTS) || Header::of(self).existing_side_table().is_some() {
                self.dispose_of_objc(class);
            } else {
                std::alloc::dealloc(self.memory().sub(instance_layout.allocation.1), instance_layout.allocation.0);
            }
        }
    }

    /// # Safety
    /// As for `dispose`, and `class` is the isa, which has only Objective-C ivars.
    #[inline(never)]
    unsafe fn dispose_of_objc(&self, class: &'static Class) {
        // SAFETY: nothing uses the object again, and the layout is that of its isa.
        unsafe { self.destroy_as(class, class.instance_layout().allocation, false, || destruct_ivars(self, class)) }
    }

    /// Changes the isa, and which class the object counts as a use of.
    ///
    /// # Safety
    /// The object is no tagged pointer, and has what the methods and destructors of `class` expect.
    pub(super) unsafe fn force_isa(&self, class: &'static Class) {
        let old = self.isa();
        // It fails only for a retired class, which has nothing left to keep.
        _ = class.add_use();
        if !self.is_dying() {
            self.remember_class();
        }
        // SAFETY: the object has what `class` expects.
        unsafe { self.store_isa(class) };
        old.remove_use();
    }

    /// # Safety
    /// As for `dispose`. `class` is the isa, and the Objective-C ivars from `constructed` up have been constructed.
    #[inline(never)]
    unsafe fn dispose_with_rust_classes(&self, class: &'static Class, constructed: Option<&'static Class>) {
        let instance_layout = class.instance_layout();
        // SAFETY: nothing uses the object again, and only constructed ivars are destructed.
        unsafe {
            if !class.has(Flags::HAS_OBJC) {
                return (instance_layout.destroy)(self, class);
            }
            self.mark_dying();
            let _rust_classes = Defer(|| {
                self.destroy_as(class, instance_layout.allocation, true, || self.drop_declared(class.ancestors()))
            });
            if let Some(constructed) = constructed {
                destruct_ivars(self, constructed);
            }
        }
    }
}

/// The destructor of instances that each know their own layout.
///
/// # Safety
/// The object's count has just reached zero, and `class` is its isa.
pub(super) unsafe fn destroy_sized(object: &AnyObject, class: &'static Class) {
    // SAFETY: the object is dying, and `end` was given for the instances of its class.
    unsafe {
        nesting::run_or_postpone(object, || {
            object.mark_dying();
            let layout = class.instance_layout().end_sized.map_or(Layout::new::<usize>(), |end| end(object));
            object.destroy_as(class, with_header(layout).expect("it was allocated"), false, || ());
        });
    }
}

/// Sends a message that manages an object's life, if the class has it, and says whether it has.
///
/// # Safety
/// The message is sound to send now. The object may be gone afterwards.
pub(crate) unsafe fn send_reserved(object: &AnyObject, selector: Sel) -> bool {
    let class = object.isa();
    #[cold]
    fn find(class: &'static Class, selector: Sel) -> Option<Imp> {
        ensure_initialized(class).or_raise();
        lock().find_and_cache_imp(class, selector)
    }
    let imp = class.cached_imp(selector).or_else(|| find(class, selector));
    // SAFETY: the message takes no arguments, and is sound to send now.
    imp.map(|imp| unsafe { object.call_plain_imp(imp, selector) }).is_some()
}

/// The same if the cache of `class`, the isa, has the method. It makes no other call, so its caller needs no frame.
///
/// # Safety
/// As for [`send_reserved`].
#[inline(always)]
unsafe fn send_if_cached(object: &AnyObject, class: &Class, site: &Site) -> bool {
    let found = site.peek().and_then(|selector| Some((class.cached_imp(selector)?, selector)));
    // SAFETY: the message takes no arguments, and is sound to send now.
    found.map(|(imp, selector)| unsafe { object.call_plain_imp(imp, selector) }).is_some()
}

/// Runs the `.cxx_construct` that each class has of its own, root first. If one throws, the ivars of the classes above
/// it are destroyed and the object is freed, without `dealloc`.
///
/// # Safety
/// The object has just been allocated, and this is the only reference to it.
pub(crate) unsafe fn construct_ivars(object: Id<AnyObject>) -> Id<AnyObject> {
    let (object, class) = (ManuallyDrop::new(object), Cell::new(None));
    let classes: Vec<_> = object.isa().ancestors().take_while(|class| class.has(Flags::CONSTRUCTS)).collect();
    // SAFETY: the object is new, so its ivars are zero. The guard runs only if it is never given out.
    unsafe {
        let undo = Defer(|| object.dispose_with_rust_classes(object.isa(), class.get().and_then(Class::superclass)));
        for next in classes.into_iter().rev() {
            class.set(Some(next));
            call_own(&object, next, crate::sel!(".cxx_construct"));
        }
        mem::forget(undo);
    }
    ManuallyDrop::into_inner(object)
}

/// Runs the `.cxx_destruct` that `class` and each ancestor has of its own, root last.
///
/// # Safety
/// The object is being disposed of, and the ivars of those classes have been constructed.
#[inline(always)]
pub(super) unsafe fn destruct_ivars(object: &AnyObject, class: &'static Class) {
    for class in class.ancestors().take_while(|class| class.has(Flags::DESTRUCTS)) {
        // SAFETY: this is the one call of it for these ivars.
        unsafe { call_own(object, class, crate::sel!(".cxx_destruct")) };
    }
}

/// # Safety
/// The method, if `ancestor` has it, is sound to call now.
#[inline]
pub(super) unsafe fn call_own(object: &AnyObject, ancestor: &'static Class, selector: Sel) {
    if let Some(imp) = ancestor.own_body(selector).and_then(Implementation::imp) {
        // SAFETY: the method takes no arguments, and is sound to call now.
        unsafe { object.call_plain_imp(imp, selector) };
    }
}
