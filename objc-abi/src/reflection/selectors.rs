//! Selectors. Sends ignore their types; a typed one only carries them along.

use std::ffi::{CStr, c_uint};
use std::mem;
use std::sync::LazyLock;

use foldhash::HashMap;
use objc_core::__abi::Mutex;
use objc_core::{__abi, Sel};

use crate::c::{CSel, Count, Text, copy_list};
use crate::names;
use crate::types::Types;

/// Every selector that has types. An image brings tens of thousands, and a program asks about few, so those of a name
/// are compared only when it does.
#[derive(Default)]
struct TypedSelectors {
    /// Those that have been loaded since the last question, which most programs never ask.
    unsorted: Vec<Box<[CSel]>>,
    by_name: HashMap<Sel, Namesakes>,
}

/// The typed selectors of one name.
#[derive(Default)]
struct Namesakes {
    uncompared: Vec<CSel>,
    /// One for each set of types so far.
    distinct: Vec<CSel>,
}

static TYPED: LazyLock<Mutex<TypedSelectors>> = LazyLock::new(Mutex::default);

impl TypedSelectors {
    /// One selector for each set of types that the name has.
    #[inline]
    fn all_of(&mut self, selector: Sel) -> &[CSel] {
        if !self.unsorted.is_empty() {
            self.sort_by_name();
        }
        let Some(Namesakes { uncompared, distinct }) = self.by_name.get_mut(&selector) else { return &[] };
        if !uncompared.is_empty() {
            for typed in mem::take(uncompared) {
                find_or_add(distinct, typed.types().unwrap_or_default(), || typed);
            }
        }
        distinct
    }

    #[cold]
    fn sort_by_name(&mut self) {
        for typed in mem::take(&mut self.unsorted).into_iter().flatten().filter(|typed| typed.types().is_some()) {
            self.by_name.entry(typed.or_placeholder()).or_default().uncompared.push(typed);
        }
    }
}

fn find_or_add(distinct: &mut Vec<CSel>, types: &CStr, new: impl FnOnce() -> CSel) -> CSel {
    let is_same = |known: &CStr| known == types || essentials(known).eq(essentials(types));
    distinct.iter().copied().find(|known| known.types().is_some_and(is_same)).unwrap_or_else(|| {
        distinct.push(new());
        distinct[distinct.len() - 1]
    })
}

/// An encoding without its offsets and qualifiers, which make no difference to a call.
fn essentials(types: &CStr) -> impl Iterator<Item = &u8> {
    let mut depth = 0;
    types.to_bytes().iter().filter(move |byte| {
        depth += i32::from(b"{([".contains(byte)) - i32::from(b"})]".contains(byte));
        depth > 0 || !(byte.is_ascii_digit() || b"+-rnNoORV".contains(byte))
    })
}

/// The one selector that has this name and carries these types.
pub(crate) fn typed_selector(selector: Sel, types: &'static Types) -> CSel {
    find_or_add(&mut TYPED.lock().by_name.entry(selector).or_default().distinct, types.text, || {
        CSel::typed(selector, types.text)
    })
}

/// Records the selectors of an image, for `sel_copyTypes_np` to find.
pub(crate) fn note_typed(selectors: impl IntoIterator<Item = CSel>) {
    let selectors = selectors.into_iter().collect();
    TYPED.lock().unsorted.push(selectors);
}

/// Lends one selector for each of the name's encodings.
#[inline]
fn with_typed_selectors<R>(name: Text, read: impl FnOnce(&[CSel]) -> R) -> R {
    super::deferred::require_all_methods();
    match name.to_str().and_then(|name| Sel::lookup(&name)) {
        Some(selector) => read(TYPED.lock().all_of(selector)),
        None => read(&[]),
    }
}

/// Writes `form` of one selector for each of the name's encodings, as far as there is room. Returns how many there are.
///
/// # Safety
/// `out` is null or has room for `capacity` items.
unsafe fn copy_typed<T>(name: Text, out: *mut T, capacity: c_uint, form: impl Fn(CSel) -> T) -> c_uint {
    let room = if out.is_null() { 0 } else { capacity as usize };
    with_typed_selectors(name, |all| {
        for (index, selector) in all.iter().take(room).enumerate() {
            // SAFETY: `out` is not null, and `index` is below its capacity.
            unsafe { out.add(index).write(form(*selector)) };
        }
        all.len() as c_uint
    })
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

// GCC's runtime has other names for those two, and asks about types in its own way.

#[unsafe(no_mangle)]
extern "C" fn sel_registerTypedName(name: Text, types: Text) -> CSel {
    sel_registerTypedName_np(name, types)
}

#[unsafe(no_mangle)]
extern "C" fn sel_getTypeEncoding(selector: CSel) -> Text<'static> {
    sel_getType_np(selector)
}

/// Null unless the name has exactly one encoding.
#[unsafe(no_mangle)]
extern "C" fn sel_getTypedSelector(name: Text) -> CSel {
    with_typed_selectors(name, |all| if let [only] = all { *only } else { CSel::NULL })
}

/// One for each encoding or, if a registered name has none, the one without types.
#[unsafe(no_mangle)]
extern "C" fn sel_copyTypedSelectorList(name: Text, count: Count<'_>) -> *mut CSel {
    let mut all = with_typed_selectors(name, <[CSel]>::to_vec);
    if all.is_empty() {
        all.extend(name.to_str().and_then(|name| Sel::lookup(&name)).map(CSel::from));
    }
    copy_list(&all, count)
}
