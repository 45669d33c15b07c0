//! Objective-C methods in the tables.

use std::ffi::CStr;
use std::{mem, ptr};

use crate::hash::HashSet;
use crate::method::{Imp, Implementation, Refusal, Signature};
use crate::object::{AnyObject, Class, Constraint, Flags, ObjectType};
use crate::registry::{Protocol, Runtime};
use crate::selector::Sel;

/// A C function, as a method.
pub struct ObjcMethod {
    /// The selector that it was written for.
    pub selector: Sel,
    /// The function.
    pub imp: Imp,
    /// Its type encoding.
    pub types: &'static CStr,
    /// What `types` amounts to in Rust. It stands only if no Rust declaration covers the method.
    pub signature: &'static Signature,
    /// C has found the method that this replaces, so the name is no coincidence.
    pub is_swizzle: bool,
}

/// Whether safe code may send an Objective-C method, and its Rust types.
pub(super) enum Trust {
    Safe(&'static Signature),
    Unsafe(&'static Signature),
}

/// What only a class with Objective-C code needs.
#[derive(Default)]
pub(super) struct ObjcTables {
    /// The protocols that Objective-C code has named for the class.
    pub(crate) protocols: Vec<&'static Protocol>,
    receiver: Option<&'static Constraint>,
}

/// The types with which the runtime itself calls a class method, whatever the root class.
fn signature_for_runtime(class: &Class, selector: Sel) -> Option<&'static Signature> {
    match selector.name() {
        _ if !class.is_metaclass() => None,
        "initialize" => Some(Signature::of::<(), ()>()),
        "resolveInstanceMethod:" | "resolveClassMethod:" => Some(Signature::of::<(Sel,), bool>()),
        _ => None,
    }
}

/// Whether an Objective-C method of this name would follow its argument to whichever method or ivar that names.
fn acts_on_argument(selector: Sel) -> bool {
    let keyword = selector.name().split(':').next();
    keyword == Some("performSelector")
        || matches!(selector.name(), "forwardInvocation:" | "valueForKey:" | "valueForKeyPath:")
        || matches!(selector.name(), "setValue:forKey:" | "setValue:forKeyPath:")
        || selector.name() == "addObserver:forKeyPath:options:context:"
}

/// Whether safe code could give a method a pointer to follow. A context is only passed along, and a zone not at all.
fn takes_pointer(selector: Sel, signature: &Signature) -> bool {
    let is_token = selector.takes_zone() || selector.name() == "observeValueForKeyPath:ofObject:change:context:";
    !is_token && signature.takes_raw_pointer()
}

impl Runtime {
    /// Whether Objective-C code that defines `method` can be taken to keep the promises of the safe one in its place.
    /// Safe code can add a method of any name, so having the name is not enough: a header must have shown it.
    fn is_meant_as_override(&mut self, class: &Class, method: &ObjcMethod, of: &Signature) -> bool {
        let selector = method.selector;
        let is_harmless = || !acts_on_argument(selector) && !takes_pointer(selector, of);
        class.ancestors().any(|ancestor| {
            self.tables(ancestor).methods.get(&selector).is_some_and(|entry| {
                let shows_categories = !ancestor.instance_class().has(Flags::FIXED_HEADER | Flags::OBJC);
                let is_shown = entry.is_own || (entry.source.is_some() && shows_categories);
                entry.is_vouched || ((is_shown || method.is_swizzle) && is_harmless())
            })
        })
    }

    /// The Rust types of the safe method that `method` would take the place of in `class`, if they hold for it.
    pub(super) fn types_as_override(
        &mut self,
        class: &'static Class,
        method: &ObjcMethod,
    ) -> Option<&'static Signature> {
        let replaced = self.find_method(class, method.selector)?.handle().clone();
        let agrees = || {
            replaced.objc_types() == Some(method.types)
                || replaced.signature().agrees_in_c_with(&method.types.to_string_lossy())
        };
        (replaced.refusal().is_none() && agrees() && self.is_meant_as_override(class, method, replaced.signature()))
            .then(|| replaced.signature())
    }

    /// Makes the function the class's own body. As an override of a safe method with the same C types it takes that
    /// one's Rust types; otherwise it has its own signature, and safe code is refused.
    ///
    /// # Safety
    /// The function has the encoded types, and is as safe as any method whose place it takes.
    pub(crate) unsafe fn install_objc(&mut self, class: &'static Class, method: &ObjcMethod) {
        let ObjcMethod { selector, imp, types, signature, .. } = *method;
        let declared = signature_for_runtime(class, selector).or_else(|| self.types_as_override(class, method));
        // SAFETY: the function has the encoded types, and counts as safe only in the place of a safe method.
        unsafe {
            self.install_imp(class, selector, imp, types, declared.map_or(Trust::Unsafe(signature), Trust::Safe))
        };
    }

    /// # Safety
    /// `imp` has these types, and is safe to call if `trust` says so.
    pub(super) unsafe fn install_imp(
        &mut self,
        class: &'static Class,
        selector: Sel,
        imp: Imp,
        types: &'static CStr,
        trust: Trust,
    ) {
        static ANY_RECEIVER: Constraint = AnyObject::CONSTRAINT;
        // Whoever may call an undeclared method answers for its receiver, so classes can share one.
        let (signature, refusal, receiver) = match trust {
            Trust::Unsafe(signature) => (signature, Some(&Refusal::Undeclared), &ANY_RECEIVER),
            Trust::Safe(signature) => {
                let own = &mut self.tables(class).attachment::<ObjcTables>().receiver;
                (signature, None, *own.get_or_insert_with(|| Box::leak(Box::new(Constraint::below(class)))))
            }
        };
        let is_same = |known: &&Implementation| {
            let is_as_safe = known.refusal().map(mem::discriminant) == refusal.map(mem::discriminant);
            is_as_safe
                && known.objc_imp(selector).is_some()
                && ptr::eq(known.signature(), signature)
                && known.objc_types() == Some(types)
        };
        let known = self.own_body(class, selector).filter(|own| own.imp().is_some_and(|own| ptr::fn_addr_eq(own, imp)));
        let known = known.iter().chain(self.spare_imps(imp, receiver)).copied().find(is_same);
        let both = || [imp, super::libobjc::imp_for_rust_sender(imp, selector, signature)];
        // SAFETY: `imp` has these types, and carries a refusal unless it is safe to call. The other function runs it.
        let new = || unsafe { Implementation::of_imp(both(), selector, types, signature, receiver, refusal) };
        let body = known.unwrap_or_else(|| Box::leak(Box::new(new())));
        self.set_body(class, selector, body, |entry| {
            entry.signature = signature;
            entry.is_vouched |= refusal.is_none();
        });
    }

    /// Moves a class under another superclass.
    ///
    /// # Safety
    /// Its instances fit `superclass`, and no other thread uses it or a class below it.
    pub(crate) unsafe fn reparent(&mut self, class: &'static Class, superclass: &'static Class) {
        for (owner, parent) in [(class, superclass), (class.isa(), superclass.isa())] {
            let (mut selectors, old_parent) = (self.selectors(owner), owner.superclass());
            self.unlink(owner);
            let moved = self.descendants(owner);
            // SAFETY: the instances fit the new parent, and no other thread uses the classes that move.
            unsafe { owner.move_under(parent, &moved) };
            self.link(owner);
            selectors.extend(self.selectors(parent));
            for (below, selector) in moved.iter().flat_map(|below| selectors.iter().map(move |s| (*below, *s))) {
                self.republish(below, selector);
            }
            let overridden: HashSet<_> =
                moved.iter().flat_map(|below| Vec::from_iter(self.tables(below).methods.keys().copied())).collect();
            for selector in overridden {
                for above in old_parent.into_iter().chain([parent]) {
                    self.recount(above, selector);
                }
            }
        }
        super::advance_cache_version();
    }
}
