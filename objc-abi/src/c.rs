//! C's values as Rust types.
//!
//! Each type has an invariant, which is what the headers ask of a C caller. Safe Rust cannot make a value that breaks
//! it, so an exported function that takes only these types is safe.

use std::borrow::Cow;
use std::ffi::{CStr, c_char, c_uint, c_void};
use std::marker::PhantomData;
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicPtr, Ordering};

use objc_core::{__abi, AnyObject, Class, Id, ObjectType, Sel};

use crate::{images, names};

/// `id`, for an object that C keeps alive.
pub(crate) type Object = Option<&'static AnyObject>;
/// `Class`. Classes are never freed.
pub(crate) type MaybeClass = Option<&'static Class>;
/// Where a function that returns a list writes its length.
pub(crate) type Count<'a> = Option<&'a mut c_uint>;

/// `SEL`. It is null, a [`Sel`], or a typed selector: a pair of a `Sel` and null or an encoding, none of which is ever
/// freed or changed.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct CSel(*const [*const c_void; 2]);

// SAFETY: what it points at is never freed or changed.
unsafe impl Send for CSel {}
// SAFETY: what it points at is never freed or changed.
unsafe impl Sync for CSel {}

impl CSel {
    pub(crate) const NULL: Self = Self(ptr::null());

    /// A new typed selector, which is never freed.
    pub(crate) fn typed(selector: Sel, types: &'static CStr) -> Self {
        type Pair = [AtomicPtr<c_void>; 2];
        /// The unused pairs, and how many have been made. They come in ever larger runs, so that few ranges hold them
        /// all.
        static SPARE: __abi::Mutex<(&[Pair], usize)> = __abi::Mutex::new((&[], 0));
        let (spare, made) = &mut *SPARE.lock();
        if spare.is_empty() {
            *spare = Vec::from_iter((0..(*made).max(64)).map(|_| Pair::default())).leak();
            *made += spare.len();
            images::note_selectors(spare.as_ptr().expose_provenance()..spare.as_ptr_range().end.addr());
        }
        let pair = spare.split_off_first().expect("there is a spare one");
        for (word, value) in pair.iter().zip([__abi::selector_to_c(selector), types.as_ptr().cast()]) {
            // Relaxed: whatever hands the selector to another thread orders this.
            word.store(value.cast_mut(), Ordering::Relaxed);
        }
        Self(ptr::from_ref(pair).cast())
    }

    #[inline(always)]
    pub(crate) fn get(self) -> Option<Sel> {
        // SAFETY: a `CSel` is null or a registered selector.
        unsafe { __abi::selector_from_c(self.0.cast()) }
    }

    /// The one word that stands for all selectors of a name, if `word` is a typed selector; otherwise `word` itself.
    #[inline]
    pub(crate) fn canonical(word: usize) -> usize {
        // SAFETY: such memory is never freed, and holds pairs that start with a selector's identity or with zero.
        let identity = images::holds_selector(word).then(|| unsafe { *ptr::with_exposed_provenance::<usize>(word) });
        identity.filter(|identity| *identity != 0).unwrap_or(word)
    }

    /// The selector or, for null, one that stands for it in messages.
    pub(crate) fn or_placeholder(self) -> Sel {
        self.get().unwrap_or_else(|| objc_core::sel!("<null selector>"))
    }

    /// The encoding that a typed selector carries.
    pub(crate) fn types(self) -> Option<&'static CStr> {
        if __abi::selector_to_c(self.get()?) == self.0.cast() {
            return None;
        }
        // SAFETY: a `CSel` that is neither null nor a `Sel` is a pair, whose second word is null or a string that is
        // never freed.
        unsafe { Text::from_ptr((*self.0)[1].cast()) }.get()
    }
}

impl From<Sel> for CSel {
    #[inline(always)]
    fn from(selector: Sel) -> Self {
        Self(__abi::selector_to_c(selector).cast())
    }
}

/// `const char *`: an `Option<&'a CStr>` in one word.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Text<'a>(*const c_char, PhantomData<&'a CStr>);

// SAFETY: it is a shared reference to bytes.
unsafe impl Send for Text<'_> {}
// SAFETY: it is a shared reference to bytes.
unsafe impl Sync for Text<'_> {}

impl<'a> Text<'a> {
    pub(crate) const NULL: Self = Self(ptr::null(), PhantomData);

    /// # Safety
    /// `text` is null, or a C string that is neither freed nor changed during `'a`.
    pub(crate) unsafe fn from_ptr(text: *const c_char) -> Self {
        Self(text, PhantomData)
    }

    #[inline]
    pub(crate) fn get(self) -> Option<&'a CStr> {
        // SAFETY: a `Text` that is not null is a C string that lasts for `'a`.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) })
    }

    /// A name or encoding as `objc-core` knows it; see [`names`].
    #[inline]
    pub(crate) fn to_str(self) -> Option<Cow<'a, str>> {
        let text = self.get()?;
        // Nearly every name is ASCII, which is much quicker to test for than UTF-8.
        if !text.to_bytes().is_ascii() {
            return Some(names::from_c(text));
        }
        // SAFETY: ASCII is UTF-8.
        Some(unsafe { str::from_utf8_unchecked(text.to_bytes()) }.into())
    }

    #[inline(always)]
    pub(crate) fn address(self) -> usize {
        self.0.addr()
    }

    /// Whether the string is exactly `name`. It is quicker than measuring the string first.
    #[inline(always)]
    pub(crate) fn is(self, name: &str) -> bool {
        // SAFETY: each byte that is read follows ones that are not NUL, and so is inside the string.
        let byte = |index: usize| unsafe { *self.0.add(index) } as u8;
        !self.0.is_null()
            && name.bytes().enumerate().all(|(index, own)| own != 0 && own == byte(index))
            && byte(name.len()) == 0
    }

    /// The bytes before the NUL, without measuring the string first.
    #[inline(always)]
    pub(crate) fn bytes(self) -> impl Iterator<Item = u8> {
        // SAFETY: each byte that is read follows ones that are not NUL, and so is inside the string.
        let byte = move |index: usize| (!self.0.is_null()).then(|| unsafe { *self.0.add(index) } as u8);
        (0..).map_while(move |index| byte(index).filter(|byte| *byte != 0)).fuse()
    }

    /// The rest of the string after `bytes`, or its end.
    #[inline]
    pub(crate) fn skip(self, bytes: usize) -> Self {
        Self(self.0.wrapping_add(self.bytes().take(bytes).count()), PhantomData)
    }
}

impl<'a> From<&'a CStr> for Text<'a> {
    fn from(text: &'a CStr) -> Self {
        Self(text.as_ptr(), PhantomData)
    }
}

impl<'a> From<Option<&'a CStr>> for Text<'a> {
    fn from(text: Option<&'a CStr>) -> Self {
        text.map_or(Self::NULL, Self::from)
    }
}

/// A copy of `items` for the caller to `free`, with a zeroed item after it; null if there are none.
pub(crate) fn copy_list<T: Copy>(items: &[T], count: Count<'_>) -> *mut T {
    if let Some(count) = count {
        *count = items.len() as c_uint;
    }
    if items.is_empty() { ptr::null_mut() } else { copy_terminated(items) }
}

/// A copy of a name or encoding for the caller to `free`.
pub(crate) fn copy_text(text: &str) -> *mut c_char {
    copy_terminated(&names::to_c(text)).cast()
}

fn copy_terminated<T: Copy>(items: &[T]) -> *mut T {
    const { assert!(align_of::<T>() <= align_of::<libc::max_align_t>()) };
    // SAFETY: `malloc` takes any size, and its result is aligned for `T` and has room for the items and one more.
    unsafe {
        // Not `calloc`, which glibc does not serve from a thread's cache.
        let list = NonNull::new(libc::malloc(size_of_val(items) + size_of::<T>()).cast::<T>()).expect("out of memory");
        list.add(items.len()).write_bytes(0, 1);
        list.as_ptr().copy_from_nonoverlapping(items.as_ptr(), items.len());
        list.as_ptr()
    }
}

/// Hands C the reference that `object` owns. To Rust this is a leak, like [`Box::leak`].
#[inline(always)]
pub(crate) fn give<T: ObjectType + ?Sized>(object: Id<T>) -> &'static AnyObject {
    // SAFETY: the leaked reference keeps the object alive, and only unsafe code can release it.
    unsafe { __abi::id_into_raw(object).as_ref() }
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

/// A C variable that holds null or a function of type `F`.
#[repr(transparent)]
pub(crate) struct Hook<F>(AtomicPtr<c_void>, PhantomData<F>);

impl<F: Copy> Hook<F> {
    pub(crate) const fn unset() -> Self {
        Self(AtomicPtr::new(ptr::null_mut()), PhantomData)
    }

    pub(crate) fn get(&self) -> Option<F> {
        const { assert!(size_of::<F>() == size_of::<*mut c_void>()) };
        // Acquire: pairs with the store of a program that sets the hook atomically while its threads run.
        let function = NonNull::new(self.0.load(Ordering::Acquire))?;
        // SAFETY: `replace` stores only an `F`, and the header gives C that type for the variable.
        Some(unsafe { std::mem::transmute_copy(&function) })
    }

    /// Sets the hook for a function that C calls to that end, and returns what it was.
    pub(crate) fn replace(&self, new: Option<F>) -> Option<F> {
        const { assert!(size_of::<Option<F>>() == size_of::<*mut c_void>()) };
        // AcqRel: pairs with the acquire in `get`, and with itself.
        // SAFETY: `F` is a function pointer, so an option of it is null or the function, as the variable is.
        unsafe { std::mem::transmute_copy(&self.0.swap(std::mem::transmute_copy(&new), Ordering::AcqRel)) }
    }
}
