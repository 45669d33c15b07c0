//! Compiled methods in the tables, and the IMPs that C finds in the caches.

use std::ffi::CStr;
use std::sync::OnceLock;
use std::{mem, ptr};

use super::{Runtime, lock};
use crate::above::Protocol;
use crate::error::OrRaise;
use crate::hash::{HashMap, HashSet};
use crate::method::{Imp, Implementation, Refusal, Signature};
use crate::object::{AnyObject, Class, Constraint, Flags};
use crate::selector::{Sel, Site};

type ImpMaker = fn(&'static Implementation, Sel) -> Imp;

static IMP_MAKER: OnceLock<ImpMaker> = OnceLock::new();

/// Sets what gives C the function for a Rust method, which may have none of its own. It runs under the runtime lock.
///
/// # Safety
/// The function that `maker` returns runs that method, and has its C types.
pub unsafe fn set_imp_maker(maker: ImpMaker) {
    IMP_MAKER.get_or_init(|| maker);
}

pub(super) fn imp_of(method: &'static Implementation, selector: Sel) -> Option<Imp> {
    IMP_MAKER
        .get()
        .filter(|_| method.objc_imp(selector).is_none())
        .map_or(method.imp(), |make| Some(make(method, selector)))
}

/// A C function, as a method.
pub struct ObjcMethod {
    pub selector: Sel,
    pub imp: Imp,
    pub types: &'static CStr,
    /// What `types` amounts to in Rust. It stands only if no Rust declaration covers the method.
    pub signature: &'static Signature,
    /// C has found the method that this replaces, so the name is no coincidence.
    pub is_swizzle: bool,
}

/// What only a class with compiled code needs.
#[derive(Default)]
pub(crate) struct ObjcTables {
    /// The protocols that compiled code has named for the class.
    pub(crate) protocols: Vec<&'static Protocol>,
    receiver: Option<&'static Constraint>,
    /// Replaced methods by IMP, kept so that swizzling back and forth takes no more memory.
    replaced: HashMap<usize, Vec<&'static Implementation>>,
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

/// Whether a compiled method of this name would follow its argument to whichever method or ivar that names.
fn acts_on_argument(selector: Sel) -> bool {
    let keyword = selector.name().split(':').next();
    keyword == Some("performSelector")
        || matches!(selector.name(), "forwardInvocation:" | "valueForKey:" | "valueForKeyPath:")
        || matches!(selector.name(), "setValue:forKey:" | "setValue:forKeyPath:")
        || selector.name() == "addObserver:forKeyPath:options:context:"
}

/// Whether safe code could give a method a pointer to follow. A zone or a context is only passed along.
fn takes_pointer(selector: Sel, signature: &Signature) -> bool {
    let is_token = matches!(selector.name(), "allocWithZone:" | "copyWithZone:" | "mutableCopyWithZone:")
        || selector.name() == "observeValueForKeyPath:ofObject:change:context:";
    !is_token && signature.takes_raw_pointer()
}

impl Runtime {
    /// Whether compiled code that defines `method` can be taken to keep the promises of the safe one in its place. Safe
    /// code can add a method of any name, so having the name is not enough: a header must have shown it.
    fn is_meant_as_override(&mut self, class: &Class, method: &ObjcMethod, of: &Signature) -> bool {
        let selector = method.selector;
        let is_harmless = || !acts_on_argument(selector) && !takes_pointer(selector, of);
        class.ancestors().any(|level| {
            self.tables(level).methods.get(&selector).is_some_and(|entry| {
                let shows_categories = !level.instance_class().has(Flags::FIXED_HEADER | Flags::OBJC);
                let is_shown = entry.is_own || (entry.source.is_some() && shows_categories);
                entry.is_vouched || ((is_shown || method.is_swizzle) && is_harmless())
            })
        })
    }

    /// Makes the function the class's own body. As an override of a safe method with the same C types it takes that
    /// one's Rust types; otherwise it has its own signature, and safe code is refused.
    ///
    /// # Safety
    /// As for `define_objc`.
    pub(crate) unsafe fn install_objc(&mut self, class: &'static Class, method: &ObjcMethod) {
        let ObjcMethod { selector, imp, types, signature, .. } = *method;
        let replaced = self.find_method(class, selector).map(|method| method.implementation());
        let agrees = |method: &Implementation| {
            method.objc_types() == Some(types) || method.signature().agrees_in_c_with(&types.to_string_lossy())
        };
        let inherited = replaced.filter(|method| method.refusal().is_none() && agrees(method));
        let inherited = inherited.filter(|safe| self.is_meant_as_override(class, method, safe.signature()));
        let declared = signature_for_runtime(class, selector).or(inherited.map(Implementation::signature));
        // SAFETY: the caller's promise.
        unsafe { self.install_imp(class, selector, imp, types, declared.ok_or(signature)) };
    }

    /// # Safety
    /// `imp` has these types, and is safe to call if `signature` is `Ok`.
    pub(super) unsafe fn install_imp(
        &mut self,
        class: &'static Class,
        selector: Sel,
        imp: Imp,
        types: &'static CStr,
        signature: Result<&'static Signature, &'static Signature>,
    ) {
        let refusal = signature.is_err().then_some(&Refusal::Undeclared);
        let (Ok(signature) | Err(signature)) = signature;
        let old = self.own_body(class, selector).filter(|old| old.objc_types().is_some());
        let compiled = self.tables(class).compiled();
        if let Some((old, old_imp)) = old.zip(old.and_then(Implementation::imp)) {
            let known = compiled.replaced.entry(old_imp as usize).or_default();
            known.extend((!known.contains(&old)).then_some(old));
        }
        let is_same = |known: &&Implementation| {
            let is_as_safe = known.refusal().map(mem::discriminant) == refusal.map(mem::discriminant);
            is_as_safe
                && known.objc_imp(selector).is_some()
                && ptr::eq(known.signature(), signature)
                && known.objc_types() == Some(types)
        };
        let known = compiled.replaced.get(&(imp as usize)).and_then(|known| known.iter().copied().find(is_same));
        let receiver = *compiled.receiver.get_or_insert_with(|| Box::leak(Box::new(Constraint::below(class))));
        // SAFETY: the caller's promise.
        let new = || unsafe { Implementation::compiled(imp, selector, types, signature, receiver, refusal) };
        let body = known.unwrap_or_else(|| Box::leak(Box::new(new())));
        self.edit(class, selector, signature, |entry| {
            (entry.body, entry.signature) = (Some(body), signature);
            entry.is_vouched |= refusal.is_none();
        });
    }

    /// # Safety
    /// As for `set_superclass`.
    pub(crate) unsafe fn reparent(&mut self, class: &'static Class, superclass: &'static Class) {
        for (half, parent) in [(class, superclass), (class.isa(), superclass.isa())] {
            let (mut selectors, old_parent) = (self.selectors(half), half.superclass());
            old_parent.into_iter().for_each(|old| self.tables(old).subclasses.retain(|below| *below != half));
            self.tables(parent).subclasses.push(half);
            let moved = self.descendants(half);
            // SAFETY: the caller's promise.
            unsafe { half.move_under(parent, &moved) };
            selectors.extend(self.selectors(parent));
            for (below, selector) in moved.iter().flat_map(|below| selectors.iter().map(move |s| (*below, *s))) {
                self.republish(below, selector);
            }
            let overridden: HashSet<_> =
                moved.iter().flat_map(|below| Vec::from_iter(self.tables(below).methods.keys().copied())).collect();
            for selector in overridden {
                old_parent.into_iter().chain([parent]).for_each(|above| self.recount(above, selector));
            }
        }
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
        super::ensure_initialized(class).or_raise();
        lock().find_and_keep_imp(class, selector)
    }
    let imp = class.cached_imp(selector).or_else(|| find(class, selector));
    // SAFETY: the caller's promise.
    imp.map(|imp| unsafe { object.call_plain_imp(imp, selector) }).is_some()
}

/// The same if the cache of `class`, the isa, has the method. It makes no other call, so its caller needs no frame.
///
/// # Safety
/// As for [`send_reserved`].
#[inline(always)]
pub(crate) unsafe fn send_if_cached(object: &AnyObject, class: &Class, site: &Site) -> bool {
    let found = site.peek().and_then(|selector| Some((class.cached_imp(selector)?, selector)));
    // SAFETY: the caller's promise.
    found.map(|(imp, selector)| unsafe { object.call_plain_imp(imp, selector) }).is_some()
}

/// Runs the `.cxx_construct` that each level has of its own, root first.
///
/// # Safety
/// The object has just been allocated.
pub(crate) unsafe fn construct_ivars(object: &AnyObject) {
    let levels: Vec<_> = object.isa().ancestors().take_while(|level| level.has(Flags::CONSTRUCTS)).collect();
    // SAFETY: the caller's promise.
    levels.into_iter().rev().for_each(|level| unsafe { call_own(object, level, crate::sel!(".cxx_construct")) });
}

/// Runs the `.cxx_destruct` that each level has of its own, root last.
///
/// # Safety
/// The object is being disposed of.
pub(crate) unsafe fn destruct_ivars(object: &AnyObject) {
    let levels = object.isa().ancestors().take_while(|level| level.has(Flags::DESTRUCTS));
    // SAFETY: the caller's promise.
    levels.for_each(|level| unsafe { call_own(object, level, crate::sel!(".cxx_destruct")) });
}

/// # Safety
/// The method, if `level` has it, is sound to call now.
#[inline]
unsafe fn call_own(object: &AnyObject, level: &'static Class, selector: Sel) {
    if let Some(imp) = level.own_body(selector).and_then(Implementation::imp) {
        // SAFETY: the caller's promise.
        unsafe { object.call_plain_imp(imp, selector) };
    }
}

/// # Safety
/// `code` is the code of a cache entry for an IMP.
#[inline(always)]
pub(super) unsafe fn imp_from_code(code: *const ()) -> Imp {
    // SAFETY: the caller's promise.
    unsafe { mem::transmute::<*const (), Imp>(code) }
}
