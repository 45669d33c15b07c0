//! Selectors. Sends ignore their types; a typed one only carries them along.

use std::ffi::{CStr, c_uint};
use std::sync::Mutex;

use objc_core::{__abi, Sel};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::c::{CSel, Text, lock};
use crate::types::Types;

/// `types` must come from [`Types`], which keeps one copy of each.
pub(crate) fn typed_selector(selector: Sel, types: &'static CStr) -> CSel {
    static TYPED: Mutex<FxHashMap<(Sel, usize), CSel>> = Mutex::new(FxHashMap::with_hasher(FxBuildHasher));
    *lock(&TYPED).entry((selector, types.as_ptr().addr())).or_insert_with(|| {
        let typed = CSel::typed(selector, types);
        note_typed([typed]);
        typed
    })
}

/// Every selector that has types. Few programs ask, so it is only a list.
static ALL_TYPED: Mutex<Vec<CSel>> = Mutex::new(Vec::new());

pub(crate) fn note_typed(selectors: impl IntoIterator<Item = CSel>) {
    lock(&ALL_TYPED).extend(selectors.into_iter().filter(|selector| selector.types().is_some()));
}

/// Writes `form` of one selector for each of the name's types, as far as there is room. Returns how many there are.
///
/// # Safety
/// `out` is null or has that capacity.
unsafe fn copy_typed<T>(name: Text, out: *mut T, capacity: c_uint, form: fn(CSel) -> T) -> c_uint {
    let wanted = register(name);
    let mut found: Vec<_> = lock(&ALL_TYPED).iter().copied().filter(|typed| typed.get() == wanted).collect();
    found.sort_by_key(|typed| typed.types());
    found.dedup_by_key(|typed| typed.types());
    let room = if out.is_null() { 0 } else { capacity as usize };
    // SAFETY: the caller's promise.
    found.iter().take(room).enumerate().for_each(|(index, typed)| unsafe { out.add(index).write(form(*typed)) });
    found.len() as c_uint
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sel_copyTypes_np(name: Text, out: *mut Text, capacity: c_uint) -> c_uint {
    // SAFETY: the caller answers for the buffer.
    unsafe { copy_typed(name, out, capacity, |typed| typed.types().into()) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sel_copyTypedSelectors_np(name: Text, out: *mut CSel, capacity: c_uint) -> c_uint {
    // SAFETY: the caller answers for the buffer.
    unsafe { copy_typed(name, out, capacity, |typed| typed) }
}

#[inline]
fn register(name: Text) -> Option<Sel> {
    name.get().map(__abi::register_selector)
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
extern "C" fn sel_getName(selector: CSel) -> Text {
    __abi::selector_name(selector.or_placeholder()).into()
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
        Some((selector, types)) => typed_selector(selector, Types::of(types).text),
        None => sel_registerName(name),
    }
}

#[unsafe(no_mangle)]
extern "C" fn sel_getType_np(selector: CSel) -> Text {
    selector.types().into()
}
