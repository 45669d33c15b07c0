//! C's values as types that the exported functions can take safely. Each stands for what the headers promise: only C
//! makes one from nothing.

use std::borrow::Cow;
use std::ffi::{CStr, CString, c_char, c_uint, c_void};
use std::ptr::{self, NonNull};
use std::sync::{Mutex, MutexGuard, PoisonError};

use objc_core::{__abi, AnyObject, Class, Id, ObjectType, Sel};
use rustc_hash::{FxBuildHasher, FxHashSet};

/// `id`. How long it lives is the C caller's affair.
pub(crate) type Object = Option<&'static AnyObject>;
pub(crate) type MaybeClass = Option<&'static Class>;
/// Where a function that returns a list writes its length.
pub(crate) type Count<'a> = Option<&'a mut c_uint>;

/// `SEL`: null, a canonical selector, or a pair of a selector's identity and its types.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct CSel(*const [*const c_void; 2]);

// SAFETY: a selector never changes once it is registered.
unsafe impl Send for CSel {}
// SAFETY: as for `Send`.
unsafe impl Sync for CSel {}

impl CSel {
    pub(crate) const NULL: Self = Self(ptr::null());

    /// A new pair, which is never freed.
    pub(crate) fn typed(selector: Sel, types: &'static CStr) -> Self {
        Self(Box::leak(Box::new([__abi::selector_to_c(selector), types.as_ptr().cast()])))
    }

    #[inline(always)]
    pub(crate) fn get(self) -> Option<Sel> {
        // SAFETY: what the type stands for.
        unsafe { __abi::selector_from_c(self.0.cast()) }
    }

    /// For where there must be a name.
    pub(crate) fn or_placeholder(self) -> Sel {
        self.get().unwrap_or_else(|| objc_core::sel!("<null selector>"))
    }

    pub(crate) fn types(self) -> Option<&'static CStr> {
        let is_pair = self.get().is_some_and(|selector| __abi::selector_to_c(selector) != self.0.cast());
        // SAFETY: the second word of a pair is null or a string that is never freed.
        is_pair.then(|| unsafe { Text((*self.0)[1].cast()) }.get()).flatten()
    }
}

impl From<Sel> for CSel {
    #[inline(always)]
    fn from(selector: Sel) -> Self {
        Self(__abi::selector_to_c(selector).cast())
    }
}

/// `const char *`: null or a string. How long it lives is the C caller's affair.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Text(*const c_char);

// SAFETY: the string is never written.
unsafe impl Send for Text {}
// SAFETY: as for `Send`.
unsafe impl Sync for Text {}

impl Text {
    pub(crate) const NULL: Self = Self(ptr::null());

    pub(crate) fn get(self) -> Option<&'static CStr> {
        // SAFETY: what the type stands for.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) })
    }

    pub(crate) fn to_str(self) -> Option<Cow<'static, str>> {
        self.get().map(CStr::to_string_lossy)
    }

    /// The rest of the string after `bytes`, or its end.
    pub(crate) fn skip(self, bytes: usize) -> Self {
        self.get().map_or(self, |text| Self(text[bytes.min(text.count_bytes())..].as_ptr()))
    }
}

impl From<&'static CStr> for Text {
    fn from(text: &'static CStr) -> Self {
        Self(text.as_ptr())
    }
}

impl From<Option<&'static CStr>> for Text {
    fn from(text: Option<&'static CStr>) -> Self {
        text.map_or(Self::NULL, Self::from)
    }
}

/// `text`, up to any NUL in it.
pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.split('\0').next().unwrap_or_default()).unwrap_or_default()
}

/// A copy of `text` that is never freed, shared by all who ask for it.
pub(crate) fn intern(text: &str) -> &'static CStr {
    static TEXTS: Mutex<FxHashSet<&'static CStr>> = Mutex::new(FxHashSet::with_hasher(FxBuildHasher));
    let (text, mut texts) = (c_string(text), lock(&TEXTS));
    texts.get(&*text).copied().unwrap_or_else(|| {
        let text = &*Box::leak(text.into_boxed_c_str());
        texts.insert(text);
        text
    })
}

/// A copy of `items` for the caller to `free`, with a zeroed item after it; null if there are none.
pub(crate) fn copy_list<T: Copy>(items: &[T], count: Count<'_>) -> *mut T {
    if let Some(count) = count {
        *count = items.len() as c_uint;
    }
    if items.is_empty() { ptr::null_mut() } else { copy_terminated(items) }
}

/// A copy of `text` for the caller to `free`.
pub(crate) fn copy_text(text: &str) -> *mut c_char {
    copy_terminated(text.as_bytes()).cast()
}

fn copy_terminated<T: Copy>(items: &[T]) -> *mut T {
    // SAFETY: the allocation has room for the items, and suits any C type.
    unsafe {
        let list = NonNull::new(libc::calloc(items.len() + 1, size_of::<T>()).cast::<T>()).expect("out of memory");
        list.as_ptr().copy_from_nonoverlapping(items.as_ptr(), items.len());
        list.as_ptr()
    }
}

/// Hands C the reference that `object` owns.
#[inline(always)]
pub(crate) fn give<T: ObjectType + ?Sized>(object: Id<T>) -> &'static AnyObject {
    // SAFETY: the reference keeps it alive until C releases it.
    unsafe { __abi::id_into_raw(object).as_ref() }
}

/// Locks without poisoning: a table is never left half-updated.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Exports a variable that a program may set to a function.
macro_rules! hook {
    ($(#[$doc:meta])* $name:ident: fn($($parameter:ty),*) $(-> $result:ty)?) => {
        $(#[$doc])*
        #[unsafe(no_mangle)]
        #[allow(non_upper_case_globals)]
        static $name: $crate::c::Hook<extern "C-unwind" fn($($parameter),*) $(-> $result)?> = $crate::c::Hook::unset();
    };
}

pub(crate) use hook;

#[repr(transparent)]
pub(crate) struct Hook<F>(std::cell::UnsafeCell<Option<F>>);

// SAFETY: a program sets a hook before its threads use it.
unsafe impl<F> Sync for Hook<F> {}

impl<F: Copy> Hook<F> {
    pub(crate) const fn unset() -> Self {
        Self(std::cell::UnsafeCell::new(None))
    }

    pub(crate) fn get(&self) -> Option<F> {
        // SAFETY: as for `Sync`. Volatile, since no Rust code writes it.
        unsafe { self.0.get().read_volatile() }
    }
}
