//! Methods: finding, adding, replacing and describing them.

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_int, c_uint};
use std::mem::{MaybeUninit, offset_of};
use std::ptr::NonNull;
use std::sync::Mutex;

use objc_core::__abi::{self, ObjcMethod};
use objc_core::encoding::Encoding;
use objc_core::{Class, Imp, Implementation, Method, Sel};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::pairs::class_of_one_object;
use super::{shortcuts, typed_selector};
use crate::c::{CSel, Count, MaybeClass, Object, Text, c_string, copy_list, copy_text, lock};
use crate::failure::OrRaise;
use crate::send::{find, forwarding_stub, imp_for_rust_method};
use crate::types::Types;

/// `struct objc_method_description`.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Description {
    pub(super) name: CSel,
    pub(super) types: Text,
}

/// What C knows as `Method`: one class's method for one selector, whatever its code is by now. Its types never change.
pub(crate) struct MethodRecord {
    class: &'static Class,
    pub(crate) selector: Sel,
    types: &'static Types,
    description: Description,
}

type MaybeMethod = Option<&'static MethodRecord>;

impl MethodRecord {
    fn of(method: Method) -> &'static Self {
        type Records = FxHashMap<(&'static Class, Sel), &'static MethodRecord>;
        static RECORDS: Mutex<Records> = Mutex::new(FxHashMap::with_hasher(FxBuildHasher));
        let (class, selector) = (method.class(), method.selector());
        lock(&RECORDS).entry((class, selector)).or_insert_with(|| {
            let types = types_of(method);
            Box::leak(Box::new(Self {
                class,
                selector,
                types,
                description: Description { name: selector.into(), types: types.text.into() },
            }))
        })
    }

    /// A generated class has only hooks.
    pub(crate) fn imp(&self) -> Option<Imp> {
        let own = __abi::own_method(self.class, self.selector);
        own.map_or_else(|| find(self.class, self.selector), |own| Some(imp_of(own.implementation(), self.selector)))
    }

    /// # Safety
    /// `imp` has the method's types.
    unsafe fn set_imp(&self, imp: Imp) -> Option<Imp> {
        // SAFETY: the caller's promise.
        unsafe { install(self.class, swizzle(self.selector, imp, self.types), true) }
    }
}

fn types_of(method: Method) -> &'static Types {
    let mut encoding = method.type_encoding();
    // Rust's zone is a plain pointer, and programs that compare encodings expect Foundation's.
    if method.selector().name().ends_with("WithZone:") {
        encoding = encoding.replace("^v", "^{_NSZone=}");
    }
    Types::of(&c_string(&encoding))
}

fn imp_of(method: &'static Implementation, selector: Sel) -> Imp {
    __abi::objc_imp(method, selector).unwrap_or_else(|| imp_for_rust_method(method, selector))
}

/// Gives the class its own method, unless it has one and `replaces` is false. Returns the IMP that it had.
///
/// # Safety
/// `imp` has these types, and is as safe as any Rust method whose place it takes.
pub(crate) unsafe fn define(
    class: &'static Class,
    selector: Sel,
    imp: Imp,
    types: &CStr,
    replaces: bool,
) -> Option<Imp> {
    // SAFETY: the caller's promise.
    unsafe { install(class, ObjcMethod { is_swizzle: false, ..swizzle(selector, imp, Types::of(types)) }, replaces) }
}

fn swizzle(selector: Sel, imp: Imp, types: &'static Types) -> ObjcMethod {
    ObjcMethod { selector, imp, types: types.text, signature: types.method_signature, is_swizzle: true }
}

/// # Safety
/// As for [`define`].
unsafe fn install(class: &'static Class, method: ObjcMethod, replaces: bool) -> Option<Imp> {
    let selector = method.selector;
    // SAFETY: the caller's promise.
    let old = unsafe { __abi::define_objc(class, &method, replaces) }.or_raise();
    if old.is_none() {
        shortcuts::review(class, selector);
    }
    old.map(|old| imp_of(old, selector))
}

#[unsafe(no_mangle)]
extern "C-unwind" fn class_getInstanceMethod(class: MaybeClass, selector: CSel) -> MaybeMethod {
    class?.instance_method(selector.get()?).map(MethodRecord::of)
}

#[unsafe(no_mangle)]
extern "C-unwind" fn class_getClassMethod(class: MaybeClass, selector: CSel) -> MaybeMethod {
    class?.class_method(selector.get()?).map(MethodRecord::of)
}

#[unsafe(no_mangle)]
extern "C-unwind" fn class_respondsToSelector(class: MaybeClass, selector: CSel) -> bool {
    class.zip(selector.get()).is_some_and(|(class, selector)| class.instances_respond_to(selector))
}

#[unsafe(no_mangle)]
extern "C-unwind" fn class_getMethodImplementation(class: MaybeClass, selector: CSel) -> Option<Imp> {
    find(class?, selector.get()?).or(Some(forwarding_stub(false)))
}

#[unsafe(no_mangle)]
extern "C-unwind" fn class_getMethodImplementation_stret(class: MaybeClass, selector: CSel) -> Option<Imp> {
    find(class?, selector.get()?).or(Some(forwarding_stub(true)))
}

#[unsafe(no_mangle)]
extern "C-unwind" fn class_copyMethodList(class: MaybeClass, count: Count<'_>) -> *mut &'static MethodRecord {
    copy_list(&class.into_iter().flat_map(Class::methods).map(MethodRecord::of).collect::<Vec<_>>(), count)
}

#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn class_addMethod(class: MaybeClass, selector: CSel, imp: Option<Imp>, types: Text) -> bool {
    let Some(((class, selector), imp)) = class.zip(selector.get()).zip(imp) else { return false };
    // SAFETY: the caller answers for the function.
    unsafe { define(class, selector, imp, types.get().unwrap_or_default(), false) }.is_none()
}

#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn class_replaceMethod(
    class: MaybeClass,
    selector: CSel,
    imp: Option<Imp>,
    types: Text,
) -> Option<Imp> {
    let (class, selector) = (class?, selector.get()?);
    let types = __abi::own_method(class, selector).map_or_else(|| Types::of(types.get().unwrap_or_default()), types_of);
    // SAFETY: the caller answers for the function.
    unsafe { install(class, swizzle(selector, imp?, types), true) }
}

#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn object_addMethod_np(object: Object, selector: CSel, imp: Option<Imp>, types: Text) -> bool {
    // SAFETY: the caller answers for the function.
    unsafe { class_addMethod(class_of_one_object(object), selector, imp, types) }
}

#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn object_replaceMethod_np(
    object: Object,
    selector: CSel,
    imp: Option<Imp>,
    types: Text,
) -> Option<Imp> {
    // SAFETY: the caller answers for the function.
    unsafe { class_replaceMethod(class_of_one_object(object), selector, imp, types) }
}

#[unsafe(no_mangle)]
extern "C" fn method_getName(method: MaybeMethod) -> CSel {
    method.map_or(CSel::NULL, |method| method.description.name)
}

#[unsafe(no_mangle)]
extern "C" fn method_getTypedSelector_np(method: MaybeMethod) -> CSel {
    method.map_or(CSel::NULL, |method| typed_selector(method.selector, method.types.text))
}

#[unsafe(no_mangle)]
extern "C" fn method_getDescription(method: MaybeMethod) -> Option<&'static Description> {
    Some(&method?.description)
}

#[unsafe(no_mangle)]
extern "C-unwind" fn method_getImplementation(method: MaybeMethod) -> Option<Imp> {
    method?.imp()
}

#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn method_setImplementation(method: MaybeMethod, imp: Option<Imp>) -> Option<Imp> {
    // SAFETY: the caller answers for the function.
    unsafe { method?.set_imp(imp?) }
}

#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn method_exchangeImplementations(first: MaybeMethod, second: MaybeMethod) {
    let Some((first, second)) = first.zip(second) else { return };
    // Two Rust methods move as themselves, since C may lack their types.
    let is_rust = |method: &MethodRecord| {
        __abi::own_method(method.class, method.selector)
            .is_some_and(|own| __abi::objc_types(own.implementation()).is_none())
    };
    if !(is_rust(first)
        && is_rust(second)
        && first.class.exchange_methods_with(first.selector, second.class, second.selector).is_ok())
    {
        // SAFETY: the caller answers for the types.
        unsafe { second.imp().and_then(|imp| second.set_imp(first.set_imp(imp)?)) };
    }
}

#[unsafe(no_mangle)]
extern "C" fn method_getTypeEncoding(method: MaybeMethod) -> Text {
    method.map_or(Text::NULL, |method| method.description.types)
}

#[unsafe(no_mangle)]
extern "C" fn method_getNumberOfArguments(method: MaybeMethod) -> c_uint {
    method.map_or(0, |method| method.types.argument_count() as c_uint)
}

/// `struct objc_slot`. The newer `struct objc_slot2` is its IMP alone.
#[derive(Clone, Copy)]
#[repr(C)]
struct Slot {
    owner: &'static Class,
    cached_for: &'static Class,
    types: Text,
    version: c_int,
    imp: Imp,
    selector: CSel,
}

/// The slot lasts until this thread asks for another.
#[unsafe(no_mangle)]
extern "C-unwind" fn objc_get_slot(class: MaybeClass, selector: CSel) -> Option<NonNull<Slot>> {
    thread_local! {
        static SLOT: Cell<MaybeUninit<Slot>> = const { Cell::new(MaybeUninit::uninit()) };
    }
    let (imp, method) = (find(class?, selector.get()?)?, class_getInstanceMethod(class, selector)?);
    let Description { name: selector, types } = method.description;
    SLOT.set(MaybeUninit::new(Slot { owner: method.class, cached_for: class?, types, version: 0, imp, selector }));
    SLOT.with(|slot| NonNull::new(slot.as_ptr().cast()))
}

/// A version of zero says not to keep the slot.
#[unsafe(no_mangle)]
extern "C-unwind" fn objc_get_slot2(class: MaybeClass, selector: CSel, version: Option<&mut u64>) -> *mut Imp {
    version.into_iter().for_each(|version| *version = 0);
    objc_get_slot(class, selector)
        .map_or(std::ptr::null_mut(), |slot| slot.as_ptr().wrapping_byte_add(offset_of!(Slot, imp)).cast())
}

fn copy_type(encoding: Option<&Encoding>) -> *mut c_char {
    encoding.map_or(std::ptr::null_mut(), |encoding| copy_text(&encoding.to_string()))
}

/// Fills the buffer as `strncpy` does.
///
/// # Safety
/// The buffer is null or has that size.
unsafe fn write_type(encoding: Option<&Encoding>, buffer: *mut c_char, size: usize) {
    if !buffer.is_null() {
        let text = c_string(&encoding.map(Encoding::to_string).unwrap_or_default());
        // SAFETY: the caller's promise.
        unsafe { libc::strncpy(buffer, text.as_ptr(), size) };
    }
}

#[unsafe(no_mangle)]
extern "C" fn method_copyReturnType(method: MaybeMethod) -> *mut c_char {
    copy_type(method.and_then(|method| method.types.result()))
}

#[unsafe(no_mangle)]
extern "C" fn method_copyArgumentType(method: MaybeMethod, index: c_uint) -> *mut c_char {
    copy_type(method.and_then(|method| method.types.argument(index as usize)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn method_getReturnType(method: MaybeMethod, buffer: *mut c_char, size: usize) {
    // SAFETY: the caller answers for the buffer.
    unsafe { write_type(method.and_then(|method| method.types.result()), buffer, size) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn method_getArgumentType(method: MaybeMethod, index: c_uint, buffer: *mut c_char, size: usize) {
    // SAFETY: the caller answers for the buffer.
    unsafe { write_type(method.and_then(|method| method.types.argument(index as usize)), buffer, size) }
}
