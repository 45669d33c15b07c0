//! Selectors. Sends ignore their types; a typed one only carries them along.

use std::collections::hash_map::Entry;
use std::ffi::{CStr, c_uint};
use std::iter;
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
    /// One for each name and set of types: the first, and the others that few names have.
    by_name: HashMap<Sel, (CSel, Vec<CSel>)>,
    /// Those of the images loaded since the last question, which most programs never ask.
    unsorted: Vec<CSel>,
}

static TYPED: LazyLock<Mutex<TypedSelectors>> = LazyLock::new(Mutex::default);

impl TypedSelectors {
    #[inline]
    fn sorted(&mut self) -> &mut Self {
        if !self.unsorted.is_empty() {
            self.sort_in();
        }
        self
    }

    #[cold]
    fn sort_in(&mut self) {
        self.by_name.reserve(self.unsorted.len());
        for typed in std::mem::take(&mut self.unsorted) {
            if let Some((selector, types)) = typed.get().zip(typed.types()) {
                self.find_or_add(selector, types, || typed);
            }
        }
    }

    fn find_or_add(&mut self, selector: Sel, types: &CStr, new: impl FnOnce() -> CSel) -> CSel {
        let (first, others) = match self.by_name.entry(selector) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(free) => return free.insert((new(), Vec::new())).0,
        };
        let is_same = |known: &&CSel| known.types().is_some_and(|known| essentials(known).eq(essentials(types)));
        iter::once(&*first).chain(&*others).find(is_same).copied().unwrap_or_else(|| {
            others.push(new());
            others[others.len() - 1]
        })
    }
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
    TYPED.lock().sorted().find_or_add(selector, types.text, || CSel::typed(selector, types.text))
}

/// Records the selectors of an image, for `sel_copyTypes_np` to find.
pub(crate) fn note_typed(selectors: impl IntoIterator<Item = CSel>) {
    TYPED.lock().unsorted.extend(selectors);
}

/// Writes `form` of one selector for each of the name's encodings, as far as there is room. Returns how many there are.
///
/// # Safety
/// `out` is null or has room for `capacity` items.
unsafe fn copy_typed<T>(name: Text, out: *mut T, capacity: c_uint, form: impl Fn(CSel) -> T) -> c_uint {
    let Some(selector) = name.to_str().and_then(|name| Sel::lookup(&name)) else { return 0 };
    let mut typed = TYPED.lock();
    let Some((first, others)) = typed.sorted().by_name.get(&selector) else { return 0 };
    let room = if out.is_null() { 0 } else { capacity as usize };
    for (index, selector) in iter::once(first).chain(others).take(room).enumerate() {
        // SAFETY: `out` is not null, and `index` is below its capacity.
        unsafe { out.add(index).write(form(*selector)) };
    }
    1 + others.len() as c_uint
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
