//! References and raw pointers in messages.

use std::borrow::BorrowMut;
use std::ffi::{CStr, CString, OsStr, OsString};
use std::path::{Path, PathBuf};
use std::ptr::NonNull;

use super::passing::{ByReference, ByValue, Passing};
use super::{AsObject, Encode, InC, Opaque, Place, Value};
use crate::object::{AnyObject, Class, SharedObject};

/// What a reference or raw pointer in a message can point at. The defaults suit an object type.
///
/// # Safety
/// The items describe `Self` truthfully.
#[diagnostic::on_unimplemented(
    message = "a reference to `{Self}` cannot be passed in a message",
    note = "a declared method takes any reference; an erased send needs its signature written out, and a closure needs `method_closure!` or `hook_closure!`"
)]
pub unsafe trait Referent: 'static {
    /// How `&Self` passes.
    type Passing;
    /// What C makes of `&Self`.
    const REFERENCE_IN_C: InC = InC::HANDLE;
    /// As [`Encode::LEADS_TO_CONST`], for `Self`.
    const LEADS_TO_CONST: Option<bool> = Some(false);

    /// Writes the encoding of a pointer to `Self`.
    fn write_pointer_encoding(out: &mut String, _: Place) {
        out.push('@');
    }

    /// The object in the value, if it is a `Self` and never dies.
    fn reference_from_value(_: Value) -> Option<&'static Self> {
        None
    }
}

// SAFETY: an object type.
unsafe impl Referent for AnyObject {
    type Passing = AsObject;
}

// SAFETY: an object type.
unsafe impl Referent for SharedObject {
    type Passing = AsObject;
}

// SAFETY: an object type.
unsafe impl Referent for Class {
    type Passing = AsObject;

    fn write_pointer_encoding(out: &mut String, _: Place) {
        out.push('#');
    }

    fn reference_from_value(value: Value) -> Option<&'static Self> {
        value.as_object()?.downcast_ref().map(Class::immortal)
    }
}

// SAFETY: a reference is a C pointer, and C's value behind it is valid as it is only if `T` is plain.
unsafe impl<T: Encode + 'static> Referent for T {
    type Passing = <T::Passing as Passing<T>>::Borrowed;
    const REFERENCE_IN_C: InC = if T::IN_C.plain { InC::HANDLE } else { InC::ABSENT };
    const LEADS_TO_CONST: Option<bool> = <T as Encode>::LEADS_TO_CONST;

    fn write_pointer_encoding(out: &mut String, place: Place) {
        let mut pointee = String::new();
        T::__write_encoding(&mut pointee, if place == Place::Outermost { Place::Pointee } else { Place::Distant });
        match pointee.as_str() {
            "c" | "C" => out.push('*'),
            // `^?` would claim a function pointer.
            "?" => out.push_str("^v"),
            _ => out.extend(["^", &pointee]),
        }
    }
}

macro_rules! unsized_referent {
    () => {
        type Passing = ByReference;
        const REFERENCE_IN_C: InC = InC::ABSENT;

        fn write_pointer_encoding(out: &mut String, _: Place) {
            out.push('?');
        }
    };
}

// SAFETY: C has no such pointer.
unsafe impl<T: Encode + 'static> Referent for [T] {
    unsized_referent!();
}

/// A referent that is not an object, with the owned type that can stand in for it.
pub trait Pointee: 'static {
    type Owned: Encode + 'static;

    fn copy(&self) -> Option<Self::Owned>;
    fn borrow(owned: &Self::Owned) -> &Self;
}

pub trait PointeeMut: Pointee {
    fn borrow_mut(owned: &mut Self::Owned) -> &mut Self;
}

impl<T: Pointee<Owned: BorrowMut<T>> + ?Sized> PointeeMut for T {
    fn borrow_mut(owned: &mut T::Owned) -> &mut T {
        BorrowMut::borrow_mut(owned)
    }
}

impl<T: Encode + 'static> Pointee for T {
    type Owned = T;

    fn copy(&self) -> Option<T> {
        self.__duplicate()
    }

    fn borrow(owned: &T) -> &T {
        owned
    }
}

macro_rules! text {
    ($($borrowed:ty: $owned:ty,)*) => {$(
        // SAFETY: C has no such pointer.
        unsafe impl Referent for $borrowed {
            unsized_referent!();
        }

        impl Pointee for $borrowed {
            type Owned = $owned;

            fn copy(&self) -> Option<$owned> {
                Some(self.to_owned())
            }

            fn borrow(owned: &$owned) -> &Self {
                owned
            }
        }
    )*};
}

text! {
    str: String,
    CStr: CString,
    OsStr: OsString,
    Path: PathBuf,
}

impl<T: Encode + 'static> Pointee for [T] {
    type Owned = Vec<T>;

    fn copy(&self) -> Option<Vec<T>> {
        self.iter().map(T::__duplicate).collect()
    }

    fn borrow(owned: &Vec<T>) -> &[T] {
        owned
    }
}

const fn leads_to_const<T: Referent + ?Sized>(is_const: bool) -> Option<bool> {
    if T::LEADS_TO_CONST.is_some() { T::LEADS_TO_CONST } else { Some(is_const) }
}

/// # Safety
/// `place` holds a thin pointer.
unsafe fn is_non_null<P>(place: *mut P) -> bool {
    // SAFETY: `place` holds a thin pointer.
    !unsafe { place.cast::<*const ()>().read() }.is_null()
}

// SAFETY: `Referent` answers for the items. C's objects are checked where they are arguments, and a struct that holds
// any other borrow of one is not C's.
unsafe impl<'r, T: Referent<Passing: Passing<&'r T>> + ?Sized> Encode for &'r T {
    type Passing = T::Passing;
    const IN_C: InC = match <T::Passing as Passing<Self>>::OBJECT {
        Some(slot) if !slot.class.is_class_object() => InC::ABSENT,
        _ => T::REFERENCE_IN_C,
    };
    const LEADS_TO_CONST: Option<bool> = leads_to_const::<T>(<T::Passing as Passing<Self>>::OBJECT.is_none());

    fn __write_encoding(out: &mut String, place: Place) {
        match <T::Passing as Passing<Self>>::OBJECT {
            Some(_) => <T::Passing as Passing<Self>>::Owned::__write_encoding(out, place),
            None => T::write_pointer_encoding(out, place),
        }
    }

    fn __duplicate(&self) -> Option<Self> {
        Some(self)
    }

    fn __into_value(self) -> Value
    where
        Self: 'static,
    {
        <T::Passing as Passing<Self>>::copy(&self).map_or_else(|| Value::Other(Opaque::new(self)), Encode::__into_value)
    }

    fn __from_value(value: Value) -> Option<Self> {
        T::reference_from_value(value)
    }

    unsafe fn __import(place: *mut Self) -> bool {
        // SAFETY: `IN_C` has a layout only for thin references; an object among them is nil or live.
        unsafe {
            match <T::Passing as Passing<Self>>::OBJECT {
                Some(slot) => slot.admits(place.cast::<Option<&AnyObject>>().read()),
                None => is_non_null(place),
            }
        }
    }
}

// SAFETY: `Referent` answers for the items.
unsafe impl<T: Referent + PointeeMut + ?Sized> Encode for &mut T {
    type Passing = ByReference;
    const IN_C: InC = T::REFERENCE_IN_C;
    const LEADS_TO_CONST: Option<bool> = leads_to_const::<T>(false);

    fn __write_encoding(out: &mut String, place: Place) {
        T::write_pointer_encoding(out, place);
    }

    unsafe fn __import(place: *mut Self) -> bool {
        // SAFETY: `IN_C` has a layout only for thin references.
        unsafe { is_non_null(place) }
    }
}

macro_rules! raw_pointer {
    ($pointer:ty, is_const: $is_const:expr, non_null: $non_null:expr, zero: $zero:expr) => {
        // SAFETY: a thin raw pointer is C's pointer.
        unsafe impl<T: Referent> Encode for $pointer {
            type Passing = ByValue;
            const IN_C: InC = InC { non_null: $non_null, ..InC::PLAIN };
            const LEADS_TO_CONST: Option<bool> = leads_to_const::<T>($is_const);

            fn __write_encoding(out: &mut String, place: Place) {
                T::write_pointer_encoding(out, place);
            }

            fn __zero() -> Option<Self> {
                $zero
            }

            fn __duplicate(&self) -> Option<Self> {
                Some(*self)
            }

            fn __describe(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{self:?}")
            }

            unsafe fn __import(place: *mut Self) -> bool {
                // SAFETY: it is thin.
                !$non_null || unsafe { is_non_null(place) }
            }
        }
    };
}

raw_pointer!(*const T, is_const: true, non_null: false, zero: Some(std::ptr::null()));
raw_pointer!(*mut T, is_const: false, non_null: false, zero: Some(std::ptr::null_mut()));
raw_pointer!(NonNull<T>, is_const: false, non_null: true, zero: None);
