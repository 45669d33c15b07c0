//! An argument or result kept outside any call, so that it can be read, replaced and sent again.

use std::any::TypeId;
use std::mem::{self, MaybeUninit};

use super::passing::Passing;
use super::{Encode, Return, Value};

pub trait Boxed {
    /// The type that this is lent as, with any borrow made `'static`.
    fn id(&self) -> TypeId;

    /// A copy, unless the value is gone or cannot be copied.
    fn value(&self) -> Option<Value>;

    /// The value itself, unless it is gone, or is a borrow that cannot be copied.
    fn into_value(self: Box<Self>) -> Option<Value>;

    /// The text of the error, if the value is the `Err` of a `Result`.
    fn error_text(&self) -> Option<String>;

    /// Writes the argument for one call, or returns `false` if it is gone.
    ///
    /// # Safety
    /// `out` has room for the type that `id` names, and `self` is left alone while what is written is used.
    unsafe fn lend(&mut self, out: *mut ()) -> bool;

    /// Whether `lend` would write a reference into this holder.
    fn lends_from_itself(&self) -> bool;

    /// Ends a borrow from the sender, leaving a copy in its place if `keep_copy` and the type allows.
    fn end_borrow(&mut self, keep_copy: bool);
}

enum Holder<T: Encode> {
    Borrowed(T),
    Owned(Option<<T::Passing as Passing<T>>::Owned>),
}

impl<T: Encode> Holder<T> {
    fn take_borrowed(&mut self) -> Option<T> {
        let Self::Borrowed(_) = self else { return None };
        if let Self::Borrowed(value) = mem::replace(self, Self::Owned(None)) { Some(value) } else { None }
    }
}

impl<T: Encode> Boxed for Holder<T> {
    fn id(&self) -> TypeId {
        TypeId::of::<<T::Passing as Passing<T>>::Static>()
    }

    fn value(&self) -> Option<Value> {
        match self {
            Self::Borrowed(value) => copy_value(value),
            Self::Owned(owned) => owned.as_ref()?.__duplicate().map(Encode::__into_value),
        }
    }

    fn into_value(self: Box<Self>) -> Option<Value> {
        if let Self::Owned(owned) = *self { owned.map(Encode::__into_value) } else { self.value() }
    }

    fn error_text(&self) -> Option<String> {
        if let Self::Owned(Some(owned)) = self { owned.__error_text() } else { None }
    }

    unsafe fn lend(&mut self, out: *mut ()) -> bool {
        let is_reference = T::Passing::LENT.is_none_or(|lent| lent.is_reference);
        // SAFETY: `out` has room for a `T`, and the holder is left alone meanwhile. A reference has no drop glue, so
        // reading it twice is a reborrow.
        unsafe {
            let value = match self {
                Self::Borrowed(_) if !is_reference => self.take_borrowed(),
                Self::Borrowed(value) => Some(std::ptr::read(value)),
                Self::Owned(owned) => T::Passing::from_kept(owned),
            };
            value.map(|value| out.cast::<T>().write(value)).is_some()
        }
    }

    fn lends_from_itself(&self) -> bool {
        matches!(self, Self::Owned(Some(kept)) if T::Passing::borrows_data(kept))
    }

    fn end_borrow(&mut self, keep_copy: bool) {
        if let Some(value) = self.take_borrowed()
            && keep_copy
        {
            *self = Self::Owned(T::Passing::copy(&value));
        }
    }
}

pub(crate) fn copy_value<T: Encode>(value: &T) -> Option<Value> {
    T::Passing::copy_value(value)
}

/// # Safety
/// If `T` borrows, `end_borrow` is called, or the result dropped, before that borrow ends.
pub(crate) unsafe fn hold<'a, T: Encode + 'a>(value: T) -> Box<dyn Boxed> {
    let holder = T::Passing::keep(value).map_or_else(Holder::Borrowed, |owned| Holder::Owned(Some(owned)));
    // SAFETY: the borrow is ended before it expires, which stands in for the lifetime.
    unsafe { mem::transmute::<Box<dyn Boxed + 'a>, Box<dyn Boxed>>(Box::new(holder)) }
}

pub(crate) fn hold_value<'a, T: Encode + 'a>(value: Value) -> Option<Box<dyn Boxed>> {
    let holder = Holder::<T>::Owned(Some(value.convert()?));
    // SAFETY: this holder borrows nothing.
    Some(unsafe { mem::transmute::<Box<dyn Boxed + 'a>, Box<dyn Boxed>>(Box::new(holder)) })
}

/// # Safety
/// `boxed` is left alone while the result is used.
pub(crate) unsafe fn lend_as<T: Encode>(boxed: &mut dyn Boxed) -> Option<T> {
    let mut value = MaybeUninit::<T>::uninit();
    // SAFETY: the types are the same but for the borrow, and `boxed` outlasts that.
    unsafe {
        let is_lent =
            boxed.id() == TypeId::of::<<T::Passing as Passing<T>>::Static>() && boxed.lend(value.as_mut_ptr().cast());
        let value = is_lent.then(|| value.assume_init());
        // Two versions of a plug-in give different classes the same `TypeId`.
        value.filter(|value| T::Passing::OBJECT.is_none_or(|slot| slot.admits(T::Passing::object(value))))
    }
}

/// A boxed result as its Rust type. `&'static` data comes back only if it was never replaced by an owned value.
pub(crate) fn take_result<R: Return>(boxed: &mut dyn Boxed) -> Option<R> {
    // SAFETY: `R` is such a type.
    unsafe { take_result_as(boxed) }
}

/// # Safety
/// `R`, or the type that is boxed, is a [`Return`] type. So neither is the borrow of a counted object.
pub(crate) unsafe fn take_result_as<R: Encode + 'static>(boxed: &mut dyn Boxed) -> Option<R> {
    // SAFETY: unless `R` would borrow from `boxed`, which is ruled out, nothing ties the two together.
    (!boxed.lends_from_itself()).then(|| unsafe { lend_as(boxed) }).flatten()
}
