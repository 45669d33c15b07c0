//! Objective-C methods, and Rust methods as C sees them.

use std::ffi::{CStr, c_void};
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{ObjcMethod, imp_of};
use crate::encoding::Qualifier;
use crate::error::{Error, ErrorKind};
use crate::method::{Imp, Implementation, Method, Refusal};
use crate::object::{Class, Flags};
use crate::registry::{self, Query, Runtime, ensure_initialized, register_pending_classes};
use crate::selector::{Family, Sel};

/// The selector that a `SEL` stands for.
///
/// # Safety
/// `selector` is null or a registered `SEL`.
#[inline(always)]
pub unsafe fn selector_from_c(selector: *const c_void) -> Option<Sel> {
    // SAFETY: a registered `SEL` points at a word that holds its identity.
    unsafe { Sel::from_c(selector) }
}

/// Whether a word is a `SEL` rather than an object.
///
/// # Safety
/// It is one of the two, or null.
pub unsafe fn is_selector(word: *const c_void) -> bool {
    // A selector leads to a record that starts with its own address. Among classes only a root metaclass does that, and
    // it has its lowest flag where a record has an aligned pointer.
    let load = |words: usize, index: usize| {
        // SAFETY: a selector or object has one word, and a record or class five. Any that can change is atomic.
        // Relaxed: the bits that matter never change.
        unsafe { &*ptr::with_exposed_provenance::<AtomicUsize>(words).add(index) }.load(Ordering::Relaxed)
    };
    let is_record = |target| load(target, 0) == target && load(target, 4) & Flags::METACLASS.bits() == 0;
    word.is_null() || word.cast::<usize>().is_aligned() && is_record(load(word.expose_provenance(), 0))
}

/// The canonical `SEL`, which is also the identity that the first word of any other holds.
#[inline(always)]
pub fn selector_to_c(selector: Sel) -> *const c_void {
    selector.as_ptr()
}

/// The name, up to any NUL in it.
pub fn selector_name(selector: Sel) -> &'static CStr {
    selector.c_name()
}

/// What the name says about who owns the result.
pub fn family(selector: Sel) -> Family {
    selector.family()
}

/// The qualifier that a byte of a type encoding stands for.
#[inline]
pub fn qualifier(code: u8) -> Option<Qualifier> {
    Qualifier::from_code(code)
}

/// The IMP that `objc_msgSend` would find in the cache.
#[inline(always)]
pub fn cached_imp(class: &Class, selector: Sel) -> Option<Imp> {
    class.cached_imp(selector)
}

/// Initialises the class, asks its resolver if need be, and caches the IMP that a message runs.
pub fn find_imp(class: &'static Class, selector: Sel) -> Result<Option<Imp>, Error> {
    register_pending_classes()?;
    ensure_initialized(class)?;
    let find = || registry::lock().find_and_cache_imp(class, selector);
    // A hit keeps only the IMP, so that the cache stays small.
    match (class.cached(selector, Query::Method) != Some(None)).then(find).flatten() {
        Some(imp) => Ok(Some(imp)),
        None => Ok(class.lookup(selector)?.and_then(|_| find())),
    }
}

/// The method that the class itself has. No resolver is asked.
pub fn own_method(class: &'static Class, selector: Sel) -> Option<Method> {
    registry::lock().own_body(class, selector).map(|body| Method::new(class, selector, body))
}

/// The error for a name that the class or metaclass has no method for.
pub fn no_such_method(class: &Class, selector: &str) -> Error {
    let of_class = Sel::lookup(selector).and_then(|selector| class.isa().instance_method(selector));
    let is_class_method = !class.is_metaclass() && of_class.is_some_and(|method| method.class().is_metaclass());
    let hint = if is_class_method { format!("; for the class method, write `+{selector}`") } else { String::new() };
    let message = format!("{} has no method `{selector}`{hint}", class.describe_instance());
    class.no_such_method(selector, ErrorKind::NotFound, message)
}

/// The encoding that an Objective-C method was given.
pub fn objc_types(method: &Implementation) -> Option<&'static CStr> {
    method.objc_types()
}

/// A function that C may keep, and that will go on running what a message to an instance runs now. That of
/// [`find_imp`] is only for calling at once, since it follows the replacement of a closure.
pub fn lasting_imp(class: &'static Class, selector: Sel) -> Result<Option<Imp>, Error> {
    let current = || {
        let mut runtime = registry::lock();
        imp_of(runtime.find(class, selector)?.handle().leak(), selector)
    };
    Ok(class.lookup(selector)?.and_then(|method| method.objc_imp(selector).or_else(current)))
}

/// The same for the class's own method, under its hooks.
pub fn own_imp(class: &Class, selector: Sel) -> Option<Imp> {
    registry::lock().own_imp(class, selector)
}

/// A function that takes a [`BoundMethod`](crate::method::BoundMethod), the receiver and then the arguments, if C has
/// the method's types.
pub fn bound_entry(method: &Implementation) -> Option<*const c_void> {
    method.signature().bound_entry()
}

/// Gives the class its own method, unless it has one and `replaces` is false. Returns the function that it had.
///
/// # Safety
/// `imp` has the encoded types and follows the ownership family of the selector. If it takes the place of a method
/// that safe code may send, it is as safe as that.
pub unsafe fn define_objc(class: &'static Class, method: &ObjcMethod, replaces: bool) -> Result<Option<Imp>, Error> {
    register_pending_classes()?;
    let mut runtime = registry::lock();
    let old = runtime.own_imp(class, method.selector);
    if old.is_none() || replaces {
        // SAFETY: the function has the encoded types, and is as safe as the one whose place it takes.
        unsafe { runtime.define_objc(class, method, old.is_some()) };
    }
    Ok(old)
}

/// Swaps the functions of two methods in one step. Each keeps its types. The functions that are given stand in
/// only where a class has no body of its own, as a generated one has not.
///
/// # Safety
/// Each method's function has the other's types, and is as safe to call on the other's receivers.
pub unsafe fn exchange_imps([(class, first), (other, second)]: [(&'static Class, ObjcMethod); 2]) {
    let mut runtime = registry::lock();
    let imps = runtime.own_imp(class, first.selector).zip(runtime.own_imp(other, second.selector));
    let (first_imp, second_imp) = imps.unwrap_or((first.imp, second.imp));
    // SAFETY: each function has the other's types, and is as safe.
    unsafe {
        runtime.define_objc(class, &ObjcMethod { imp: second_imp, ..first }, true);
        runtime.define_objc(other, &ObjcMethod { imp: first_imp, ..second }, true);
    }
}

/// The same, if both are Objective-C methods that differ in nothing but their functions. Says whether they were.
///
/// # Safety
/// Each method's function is as safe to call on the other's receivers.
pub unsafe fn exchange_alike(methods: [(&'static Class, Sel); 2]) -> bool {
    let mut runtime = registry::lock();
    let [Some(first), Some(second)] = methods.map(|(class, selector)| {
        let is_ordinary = !selector.is_reserved() && !selector.is_part_of_new();
        let is_undeclared = |body: &&Implementation| matches!(body.refusal(), Some(Refusal::Undeclared));
        runtime.own_body(class, selector).filter(|body| is_ordinary && is_undeclared(body))
    }) else {
        return false;
    };
    let are_alike = first.types().identity() == second.types().identity()
        && first.objc_types().map(CStr::as_ptr) == second.objc_types().map(CStr::as_ptr)
        && methods.iter().all(|(_, selector)| first.objc_imp(*selector).and(second.objc_imp(*selector)).is_some());
    if are_alike {
        for ((class, selector), body) in methods.into_iter().zip([second, first]) {
            runtime.edit(class, selector, body.signature(), |entry| entry.body = Some(body));
        }
    }
    are_alike
}

impl Runtime {
    /// The function of the class's own method. C may keep it, so a closure behind it is never dropped.
    fn own_imp(&mut self, class: &Class, selector: Sel) -> Option<Imp> {
        imp_of(self.own_body(class, selector)?.handle().leak(), selector)
    }

    /// # Safety
    /// As for the function [`define_objc`].
    pub(super) unsafe fn define_objc(&mut self, class: &'static Class, method: &ObjcMethod, is_replacement: bool) {
        // SAFETY: the function has the encoded types, and is as safe as the one that it replaces.
        unsafe { self.install_objc(class, method) };
        self.review_shortcuts_for(class, method.selector, is_replacement);
        let flag = match method.selector.name() {
            ".cxx_construct" => Flags::CONSTRUCTS,
            ".cxx_destruct" => Flags::DESTRUCTS,
            _ => return,
        };
        for below in self.descendants(class) {
            below.set(flag);
        }
    }
}
