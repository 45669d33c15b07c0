//! Methods: finding, adding, replacing and describing them.

use std::ffi::{CStr, c_char, c_uint};

use std::ptr;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicPtr, Ordering};

use foldhash::HashMap;
use objc_core::__abi::Mutex;
use objc_core::__abi::{self, ObjcMethod};
use objc_core::encoding::Encoding;
use objc_core::{Class, Imp, Method, Sel};

use super::deferred::require_methods;
use super::selectors::typed_selector;
use crate::c::{CSel, Count, MaybeClass, Text, copy_list, copy_text};
use crate::failure::OrRaise;
use crate::names::c_string;
use crate::send::{erase, find_lasting, forwarding_stub};
use crate::types::Types;

/// `struct objc_method_description`.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Description {
    pub(super) name: CSel,
    pub(super) types: Text<'static>,
}

/// What C knows as `Method`: one class's method for one selector, whichever function it has. Its types never change.
#[repr(C)]
pub(crate) struct MethodRecord {
    /// GNUstep's `struct objc_slot2`, which is the method itself. Only C reads it.
    slot: AtomicPtr<()>,
    /// A category has replaced the method, whose function is now only in the slot.
    is_shadowed: bool,
    pub(super) class: &'static Class,
    pub(crate) selector: Sel,
    types: &'static Types,
    pub(super) description: Description,
}

type MaybeMethod = Option<&'static MethodRecord>;

/// The records that C has asked for, by class and selector.
static RECORDS: LazyLock<Mutex<HashMap<&'static Class, HashMap<Sel, &'static MethodRecord>>>> =
    LazyLock::new(Mutex::default);

impl MethodRecord {
    fn of(method: Method) -> &'static Self {
        let (class, selector) = (method.class(), method.selector());
        RECORDS.lock().entry(class).or_default().entry(selector).or_insert_with(|| Self::new(&method, None))
    }

    fn new(method: &Method, shadowed: Option<Imp>) -> &'static Self {
        let (class, selector, types) = (method.class(), method.selector(), types_of(method));
        let description = Description { name: typed_selector(selector, types), types: types.text.into() };
        let slot = AtomicPtr::new(shadowed.map_or(ptr::null_mut(), |imp| imp as *mut ()));
        Box::leak(Box::new(Self { slot, is_shadowed: shadowed.is_some(), class, selector, types, description }))
    }

    /// The method's function. A generated class has hooks but no methods, so there it is what a send would call.
    pub(crate) fn imp(&self) -> Option<Imp> {
        if self.is_shadowed {
            // Acquire: pairs with the swap in `method_setImplementation`.
            return Some(erase(self.slot.load(Ordering::Acquire)));
        }
        __abi::own_imp(self.class, self.selector).or_else(|| find_lasting(self.class, self.selector))
    }

    /// The record with its slot up to date.
    pub(super) fn as_slot(&self) -> &Self {
        // Release: C calls the function that it reads there, which may be a trampoline that was just written.
        self.slot.store(self.imp().map_or(ptr::null_mut(), |imp| imp as *mut ()), Ordering::Release);
        self
    }

    /// For a caller that keeps a slot without watching `objc_method_cache_version`.
    fn refresh_slot(&self) {
        // Relaxed: it is only compared.
        if !self.slot.load(Ordering::Relaxed).is_null() {
            self.as_slot();
        }
    }

    fn is_written_in_rust(&self) -> bool {
        __abi::own_method(self.class, self.selector).is_some_and(|own| __abi::objc_types(own.handle()).is_none())
    }
}

/// On a class: the methods that its categories have replaced, which its list still shows. Each gets a record on demand.
#[derive(Default)]
struct Shadowed(Mutex<Vec<(Method, Imp, Option<&'static MethodRecord>)>>);

/// Notes that a category has just replaced the class's own method, whose function was `imp`.
fn note_shadowed(class: &'static Class, selector: Sel, imp: Imp) {
    if let Some(method) = __abi::own_method(class, selector) {
        __abi::attachment::<Shadowed>(class).0.lock().push((method, imp, None));
    }
}

/// Gives `to` each method that `from` has of its own.
///
/// # Safety
/// The instances of `to` have the ivars of those of `from`.
pub(super) unsafe fn copy_methods(from: &'static Class, to: &'static Class) {
    require_methods(from);
    for method in from.methods().into_iter().map(MethodRecord::of) {
        if let Some(imp) = method.imp() {
            // SAFETY: the function has these types, and finds the ivars that it expects.
            unsafe { define(to, method.selector, imp, method.types.text, true) };
        }
    }
}

/// Frees the records of a class that has been disposed of.
///
/// # Safety
/// No `Method` that the class has of its own is used again.
pub(super) unsafe fn free_methods(class: &'static Class) {
    for record in RECORDS.lock().remove(class).unwrap_or_default().into_values() {
        // SAFETY: `MethodRecord::of` leaked this box. The record has left the table, so this is its last use.
        drop(unsafe { Box::from_raw(ptr::from_ref(record).cast_mut()) });
    }
}

fn types_of(method: &Method) -> &'static Types {
    if let Some(types) = __abi::objc_types(method.handle()) {
        return Types::of(types);
    }
    let mut encoding = method.type_encoding();
    // Rust's zone is a plain pointer, and programs that compare encodings expect Foundation's.
    if method.selector().name().ends_with("WithZone:") {
        encoding = encoding.replace("^v", "^{_NSZone=}");
    }
    Types::of(&c_string(&encoding))
}

/// Gives the class its own method, unless it has one and `replaces` is false. Returns the IMP that it had.
///
/// # Safety
/// `imp` has these types, and is as safe to call as any method that it replaces or overrides.
pub(crate) unsafe fn define(
    class: &'static Class,
    selector: Sel,
    imp: Imp,
    types: &CStr,
    replaces: bool,
) -> Option<Imp> {
    require_methods(class);
    // SAFETY: the method pairs `imp` with its own types.
    unsafe { install(class, objc_method(selector, imp, types), replaces) }
}

/// Gives the class a method from an image. One that this replaces stays in its list.
///
/// # Safety
/// As for [`define`].
pub(crate) unsafe fn define_emitted(class: &'static Class, selector: Sel, imp: Imp, types: &CStr) {
    // SAFETY: the method pairs `imp` with its own types.
    if let Some(replaced) = unsafe { install(class, objc_method(selector, imp, types), true) } {
        note_shadowed(class, selector, replaced);
    }
}

pub(crate) fn objc_method(selector: Sel, imp: Imp, types: &CStr) -> ObjcMethod {
    ObjcMethod { is_swizzle: false, ..replacement(selector, imp, Types::of(types)) }
}

/// A function that C means to take the place of a method that it has found.
fn replacement(selector: Sel, imp: Imp, types: &'static Types) -> ObjcMethod {
    ObjcMethod { selector, imp, types: types.text, signature: types.method_signature, is_swizzle: true }
}

/// Reads the old function and sets the new one in one atomic step.
///
/// # Safety
/// The method's function has the method's types, and is as safe to call as any method that it replaces or overrides.
unsafe fn install(class: &'static Class, method: ObjcMethod, replaces: bool) -> Option<Imp> {
    // SAFETY: the function has the encoded types, and is as safe to call as any method whose place it takes.
    unsafe { __abi::define_objc(class, &method, replaces) }.or_raise()
}

#[unsafe(no_mangle)]
pub(super) extern "C-unwind" fn class_getInstanceMethod(class: MaybeClass, selector: CSel) -> MaybeMethod {
    class.inspect(|class| require_methods(class))?.instance_method(selector.get()?).map(MethodRecord::of)
}

#[unsafe(no_mangle)]
extern "C-unwind" fn class_getClassMethod(class: MaybeClass, selector: CSel) -> MaybeMethod {
    class.inspect(|class| require_methods(class))?.class_method(selector.get()?).map(MethodRecord::of)
}

#[unsafe(no_mangle)]
extern "C-unwind" fn class_respondsToSelector(class: MaybeClass, selector: CSel) -> bool {
    let Some((class, selector)) = class.zip(selector.get()) else { return false };
    // GCC's runtime does this first, so its programs may add methods in `+initialize`.
    if __abi::is_unused_gcc_class(class) {
        __abi::initialize(class).or_raise();
    }
    require_methods(class);
    class.instances_respond_to(selector)
}

#[unsafe(no_mangle)]
pub(super) extern "C-unwind" fn class_getMethodImplementation(class: MaybeClass, selector: CSel) -> Option<Imp> {
    find_lasting(class?, selector.get()?).or(Some(forwarding_stub(false)))
}

#[unsafe(no_mangle)]
extern "C-unwind" fn class_getMethodImplementation_stret(class: MaybeClass, selector: CSel) -> Option<Imp> {
    find_lasting(class?, selector.get()?).or(Some(forwarding_stub(true)))
}

#[unsafe(no_mangle)]
extern "C-unwind" fn class_copyMethodList(class: MaybeClass, count: Count<'_>) -> *mut &'static MethodRecord {
    class.inspect(|class| require_methods(class));
    let mut methods: Vec<_> = class.into_iter().flat_map(Class::methods).map(MethodRecord::of).collect();
    if let Some(shadowed) = class.and_then(|class| __abi::existing_attachment::<Shadowed>(class)) {
        methods.extend(
            shadowed
                .0
                .lock()
                .iter_mut()
                .rev()
                .map(|(method, imp, record)| *record.get_or_insert_with(|| MethodRecord::new(method, Some(*imp)))),
        );
    }
    copy_list(&methods, count)
}

/// # Safety
/// `imp` has the encoded types, and is as safe to call as any method that it overrides.
#[unsafe(no_mangle)]
pub(super) unsafe extern "C-unwind" fn class_addMethod(
    class: MaybeClass,
    selector: CSel,
    imp: Option<Imp>,
    types: Text,
) -> bool {
    let Some(((class, selector), imp)) = class.zip(selector.get()).zip(imp) else { return false };
    // SAFETY: `imp` has the encoded types, and is as safe to call as any method that it overrides.
    unsafe { define(class, selector, imp, types.get().unwrap_or_default(), false) }.is_none()
}

/// # Safety
/// `imp` has the types of the class's own method or, if there is none, the encoded ones. It is as safe to call as any
/// method that it replaces or overrides.
#[unsafe(no_mangle)]
pub(super) unsafe extern "C-unwind" fn class_replaceMethod(
    class: MaybeClass,
    selector: CSel,
    imp: Option<Imp>,
    types: Text,
) -> Option<Imp> {
    let (class, selector) = (class?, selector.get()?);
    require_methods(class);
    let types = __abi::own_method(class, selector)
        .map_or_else(|| Types::of(types.get().unwrap_or_default()), |own| types_of(&own));
    // SAFETY: `imp` has those types, and is as safe to call as the method whose place it takes.
    let old = unsafe { install(class, replacement(selector, imp?, types), true) };
    let record = RECORDS.lock().get(class).and_then(|records| records.get(&selector).copied());
    record.inspect(|record| record.refresh_slot());
    old
}

#[unsafe(no_mangle)]
extern "C" fn method_getName(method: MaybeMethod) -> CSel {
    method.map_or(CSel::NULL, |method| method.description.name)
}

#[unsafe(no_mangle)]
extern "C" fn method_getTypedSelector_np(method: MaybeMethod) -> CSel {
    method_getName(method)
}

#[unsafe(no_mangle)]
extern "C" fn method_getDescription(method: MaybeMethod) -> Option<&'static Description> {
    Some(&method?.description)
}

#[unsafe(no_mangle)]
extern "C-unwind" fn method_getImplementation(method: MaybeMethod) -> Option<Imp> {
    method?.imp()
}

/// # Safety
/// `imp` has the method's types, and is as safe to call as the function that it replaces.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn method_setImplementation(method: MaybeMethod, imp: Option<Imp>) -> Option<Imp> {
    let method = method?;
    if method.is_shadowed {
        // Pairs with the acquire in `imp`, and with itself.
        return Some(erase(method.slot.swap(imp? as *mut (), Ordering::AcqRel)));
    }
    // SAFETY: `imp` has the method's types, and is as safe to call as the function that it replaces.
    let old = unsafe { install(method.class, replacement(method.selector, imp?, method.types), true) };
    method.refresh_slot();
    old
}

/// # Safety
/// Each method's function has the other's types, and is as safe to call on the other's receivers.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn method_exchangeImplementations(first: MaybeMethod, second: MaybeMethod) {
    let Some((first, second)) = first.zip(second) else { return };
    if first.is_shadowed || second.is_shadowed {
        // SAFETY: each function has the other's types, and is as safe to call on the other's receivers.
        unsafe { method_setImplementation(Some(first), method_setImplementation(Some(second), first.imp())) };
        return;
    }
    // Two Rust methods move as themselves where they can, since C may lack their types.
    let move_rusts = || {
        first.is_written_in_rust()
            && second.is_written_in_rust()
            && first.class.exchange_methods_with(first.selector, second.class, second.selector).is_ok()
    };
    // SAFETY: each function is as safe to call on the other's receivers.
    let have_moved =
        unsafe { __abi::exchange_alike([first, second].map(|own| (own.class, own.selector))) } || move_rusts();
    let current =
        |method: &MethodRecord| Some((method.class, replacement(method.selector, method.imp()?, method.types)));
    if !have_moved && let Some((first, second)) = current(first).zip(current(second)) {
        // SAFETY: each function has the other's types, and is as safe to call on the other's receivers.
        unsafe { __abi::exchange_imps([first, second]) };
    }
    first.refresh_slot();
    second.refresh_slot();
}

#[unsafe(no_mangle)]
extern "C" fn method_getTypeEncoding(method: MaybeMethod) -> Text<'static> {
    method.map_or(Text::NULL, |method| method.description.types)
}

#[unsafe(no_mangle)]
extern "C" fn method_getNumberOfArguments(method: MaybeMethod) -> c_uint {
    method.map_or(0, |method| method.types.argument_count() as c_uint)
}

/// The older name.
#[unsafe(no_mangle)]
extern "C" fn method_get_number_of_arguments(method: MaybeMethod) -> c_uint {
    method_getNumberOfArguments(method)
}

fn copy_type(encoding: Option<&Encoding>) -> *mut c_char {
    encoding.map_or(ptr::null_mut(), |encoding| copy_text(&encoding.to_string()))
}

/// Fills the buffer as `strncpy` does.
///
/// # Safety
/// `buffer` is null or has `size` bytes.
unsafe fn write_type(encoding: Option<&Encoding>, buffer: *mut c_char, size: usize) {
    if !buffer.is_null() {
        let text = c_string(&encoding.map(Encoding::to_string).unwrap_or_default());
        // SAFETY: the buffer is not null and so has `size` bytes, and `text` is a C string.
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

/// # Safety
/// `buffer` is null or has `size` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn method_getReturnType(method: MaybeMethod, buffer: *mut c_char, size: usize) {
    // SAFETY: `buffer` is null or has `size` bytes.
    unsafe { write_type(method.and_then(|method| method.types.result()), buffer, size) }
}

/// # Safety
/// `buffer` is null or has `size` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn method_getArgumentType(method: MaybeMethod, index: c_uint, buffer: *mut c_char, size: usize) {
    // SAFETY: `buffer` is null or has `size` bytes.
    unsafe { write_type(method.and_then(|method| method.types.argument(index as usize)), buffer, size) }
}
