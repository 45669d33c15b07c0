//! Selectors. Sends ignore their types; a typed one only carries them along.

use std::collections::BTreeMap;
use std::ffi::{CStr, c_uint};
use std::sync::LazyLock;

use foldhash::HashMap;
use objc_core::__abi::Mutex;
use objc_core::{__abi, Sel};

use crate::c::{CSel, Text};
use crate::names;
use crate::types::Types;

/// Every selector that has types.
#[derive(Default)]
struct TypedSelectors {
    /// One for each name and encoding.
    by_name: HashMap<&'static str, BTreeMap<&'static CStr, CSel>>,
    /// Those of the images loaded since the last question, which most programs never ask.
    unsorted: Vec<CSel>,
}

static TYPED: LazyLock<Mutex<TypedSelectors>> = LazyLock::new(Mutex::default);

impl TypedSelectors {
    fn sort_in(&mut self) {
        for typed in std::mem::take(&mut self.unsorted) {
            if let Some((selector, types)) = typed.get().zip(typed.types()) {
                self.by_name.entry(selector.name()).or_default().entry(types).or_insert(typed);
            }
        }
    }
}

/// The one selector that has this name and carries these types.
pub(crate) fn typed_selector(selector: Sel, types: &'static Types) -> CSel {
    let mut typed = TYPED.lock();
    typed.sort_in();
    *typed
        .by_name
        .entry(selector.name())
        .or_default()
        .entry(types.text)
        .or_insert_with(|| CSel::typed(selector, types.text))
}

/// Records the selectors of an image, for `sel_copyTypes_np` to find.
pub(crate) fn note_typed(selectors: impl IntoIterator<Item = CSel>) {
    TYPED.lock().unsorted.extend(selectors);
}

/// Writes `form` of one selector for each of the name's encodings, as far as there is room. Returns how many there are.
///
/// # Safety
/// `out` is null or has room for `capacity` items.
unsafe fn copy_typed<T>(name: Text, out: *mut T, capacity: c_uint, form: fn(CSel) -> T) -> c_uint {
    let mut typed = TYPED.lock();
    typed.sort_in();
    let Some(found) = name.to_str().and_then(|name| typed.by_name.get(&*name)) else { return 0 };
    let room = if out.is_null() { 0 } else { capacity as usize };
    for (index, selector) in found.values().take(room).enumerate() {
        // SAFETY: `out` is not null, and `index` is below its capacity.
        unsafe { out.add(index).write(form(*selector)) };
    }
    found.len() as c_uint
}

/// # Safety
/// `out` is null or has room for `capacity` items.
#[unsafe(no_mangle)]
unsafe extern "C" fn sel_copyTypes_np(name: Text, out: *mut Text<'static>, capacity: c_uint) -> c_uint {
    // SAFETY: `out` is null or has room for `capacity` items.
    unsafe { copy_typed(name, out, capacity, |typed| typed.types().into()) }
}

/// # Safety
/// `out` is null or has room for `capacity` items.
#[unsafe(no_mangle)]
unsafe extern "C" fn sel_copyTypedSelectors_np(name: Text, out: *mut CSel, capacity: c_uint) -> c_uint {
    // SAFETY: `out` is null or has room for `capacity` items.
    unsafe { copy_typed(name, out, capacity, |typed| typed) }
}

#[inline]
fn register(name: Text) -> Option<Sel> {
    name.to_str().map(|name| Sel::register(&name))
}

#[unsafe(no_mangle)]
extern "C" fn sel_registerName(name: Text) -> CSel {
    register(name).map_or(CSel::NULL, CSel::from)
}

#[unsafe(no_mangle)]
extern "C" fn sel_getUid(name: Text) -> CSel {
    sel_registerName(name)
}

#[unsafe(no_mangle)]
extern "C" fn sel_getName(selector: CSel) -> Text<'static> {
    let selector = selector.or_placeholder();
    let name = selector.name();
    if names::is_same_in_c(name) { __abi::selector_name(selector) } else { names::intern(name) }.into()
}

#[unsafe(no_mangle)]
extern "C" fn sel_isEqual(first: CSel, second: CSel) -> bool {
    first.get() == second.get()
}

#[unsafe(no_mangle)]
extern "C" fn sel_isMapped(selector: CSel) -> bool {
    selector.get().is_some()
}

#[unsafe(no_mangle)]
extern "C" fn sel_registerTypedName_np(name: Text, types: Text) -> CSel {
    match register(name).zip(types.get()) {
        Some((selector, types)) => typed_selector(selector, Types::of(types)),
        None => sel_registerName(name),
    }
}

#[unsafe(no_mangle)]
extern "C" fn sel_getType_np(selector: CSel) -> Text<'static> {
    selector.types().into()
}
