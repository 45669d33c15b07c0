//! The standard library's strings and containers in messages.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::fmt::{self, Write};
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::Arc;

use super::boxed::{Boxed, take_result_as};
use super::passing::Passing;
use super::{ByValue, Encode, InC, Opaque, Place, Value};
use crate::error::Error;
use crate::method::TypeInfo;

// SAFETY: C has no such type.
unsafe impl Encode for String {
    type Passing = ByValue;

    fn duplicate(&self) -> Option<Self> {
        Some(self.clone())
    }

    fn into_value(self) -> Value {
        Value::String(self)
    }

    fn from_value(value: Value) -> Option<Self> {
        let Value::String(text) = value else { return None };
        Some(text)
    }
}

// SAFETY: C sees it only where `None` is a null pointer.
unsafe impl<T: Encode> Encode for Option<T> {
    type Passing = <T::Passing as Passing<T>>::Optional;
    const IN_C: InC = if T::IN_C.non_null { InC { non_null: false, ..T::IN_C } } else { InC::ABSENT };
    const LEADS_TO_CONST: Option<bool> = if Self::IN_C.layout { T::LEADS_TO_CONST } else { None };

    fn write_encoding(out: &mut String, place: Place) {
        if Self::IN_C.layout || Self::Passing::OBJECT.is_some() { T::write_encoding(out, place) } else { out.push('?') }
    }

    #[inline]
    fn zero() -> Option<Self> {
        Some(None)
    }

    fn duplicate(&self) -> Option<Self> {
        self.as_ref().map_or(Some(None), |inner| inner.duplicate().map(Some))
    }

    fn into_value(self) -> Value
    where
        Self: 'static,
    {
        let Some(inner) = self else { return Value::Nil };
        match inner.into_value() {
            // `Some(None)` and `Some(())` must not read as `None`.
            Value::Nil => Value::Other(Opaque::new(T::from_value(Value::Nil))),
            value => value,
        }
    }

    fn from_value(value: Value) -> Option<Self>
    where
        Self: 'static,
    {
        if let Value::Nil = value { Some(None) } else { value.convert().map(Some) }
    }

    unsafe fn from_result(result: &mut dyn Boxed) -> Option<Self>
    where
        Self: 'static,
    {
        // SAFETY: the caller's promise.
        unsafe { take_result_as(result).or_else(|| T::from_result(result).map(Some)) }
    }

    fn into_value_for(self, wanted: &TypeInfo) -> Value
    where
        Self: 'static,
    {
        match self {
            Some(inner) if !wanted.is::<Self>() => inner.into_value_for(wanted),
            whole => whole.into_value(),
        }
    }

    unsafe fn import(place: *mut Self) -> bool {
        // SAFETY: `IN_C` has a layout, so this is one pointer.
        unsafe { place.cast::<*const ()>().read().is_null() || T::import(place.cast()) }
    }

    unsafe fn export(place: *mut Self) {
        // SAFETY: the caller's promise.
        unsafe { (*place).iter_mut().for_each(|inner| T::export(inner)) }
    }
}

fn list_into_value<T: Encode + 'static>(items: impl IntoIterator<Item = T>) -> Value {
    Value::List(items.into_iter().map(T::into_value).collect())
}

// SAFETY: C has no such type.
unsafe impl<T: Encode + 'static> Encode for Vec<T> {
    type Passing = ByValue;

    fn duplicate(&self) -> Option<Self> {
        self.iter().map(T::duplicate).collect()
    }

    fn into_value(self) -> Value {
        list_into_value(self)
    }

    fn from_value(value: Value) -> Option<Self> {
        let Value::List(items) = value else { return None };
        items.into_iter().map(Value::convert).collect()
    }
}

// SAFETY: C has the same array, but only as a member or behind a pointer.
unsafe impl<T: Encode + 'static, const N: usize> Encode for [T; N] {
    type Passing = ByValue;
    const IN_C: InC = InC { by_value: false, non_null: false, ..T::IN_C };

    fn write_encoding(out: &mut String, place: Place) {
        _ = write!(out, "[{N}");
        T::write_encoding(out, if place == Place::Distant { place } else { Place::Member });
        out.push(']');
    }

    fn zero() -> Option<Self> {
        (0..N).map(|_| T::zero()).collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    fn duplicate(&self) -> Option<Self> {
        self.iter().map(T::duplicate).collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    fn into_value(self) -> Value {
        list_into_value(self)
    }

    fn from_value(value: Value) -> Option<Self> {
        Vec::from_value(value)?.try_into().ok()
    }

    unsafe fn import(place: *mut Self) -> bool {
        // SAFETY: the caller's promise, for each element.
        (0..N).all(|index| unsafe { T::import(place.cast::<T>().add(index)) })
    }

    unsafe fn export(place: *mut Self) {
        // SAFETY: the caller's promise, for each element.
        (0..N).for_each(|index| unsafe { T::export(place.cast::<T>().add(index)) });
    }
}

macro_rules! tuple {
    () => {};
    ($($T:ident $value:ident $index:tt)+) => {
        // SAFETY: C has no such type.
        unsafe impl<$($T: Encode + 'static),+> Encode for ($($T,)+) {
            type Passing = ByValue;

            fn zero() -> Option<Self> {
                Some(($($T::zero()?,)+))
            }

            fn duplicate(&self) -> Option<Self> {
                Some(($(self.$index.duplicate()?,)+))
            }

            fn into_value(self) -> Value {
                Value::List(vec![$(self.$index.into_value()),+])
            }

            fn from_value(value: Value) -> Option<Self> {
                let Value::List(items) = value else { return None };
                let [$($value),+] = items.try_into().ok()?;
                Some(($($value.convert()?,)+))
            }
        }
    };
}

crate::method::for_each_arity!(tuple);

// SAFETY: C has no such type.
unsafe impl<T: 'static, E: 'static> Encode for Result<T, E> {
    type Passing = ByValue;

    fn describe(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_ok() { "Ok(..)" } else { "Err(..)" })
    }
}

// SAFETY: it has no bytes.
unsafe impl<T: ?Sized + 'static> Encode for PhantomData<T> {
    type Passing = ByValue;
    const IN_C: InC = InC { by_value: false, ..InC::PLAIN };

    fn write_encoding(_: &mut String, _: Place) {}

    fn zero() -> Option<Self> {
        Some(Self)
    }

    fn duplicate(&self) -> Option<Self> {
        Some(Self)
    }
}

// SAFETY: C is told nothing of its layout. The encoding is for listing a class's fields.
unsafe impl<T: Encode + 'static> Encode for Cell<T> {
    type Passing = ByValue;

    fn write_encoding(out: &mut String, place: Place) {
        T::write_encoding(out, place);
    }
}

/// Types that pass whole, and that C and [`Value`] do not look into. Each names the traits that it always has.
macro_rules! opaque {
    ($([$($generics:tt)*] $type:ty $(: $($known:ident)+)?;)*) => {$(
        // SAFETY: C has no such type.
        unsafe impl<$($generics)*> $crate::marshal::Encode for $type {
            type Passing = $crate::marshal::ByValue;
            $($(opaque!(@$known);)+)?
        }
    )*};
    (@Clone) => {
        fn duplicate(&self) -> Option<Self> {
            Some(Clone::clone(self))
        }
    };
    (@Debug) => {
        fn describe(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            std::fmt::Debug::fmt(self, f)
        }
    };
}

opaque! {
    [T: ?Sized + 'static] Box<T>;
    [T: ?Sized + 'static] Rc<T>: Clone;
    [T: ?Sized + 'static] Arc<T>: Clone;
    [T: ?Sized + 'static] std::rc::Weak<T>: Clone;
    [T: ?Sized + 'static] std::sync::Weak<T>: Clone;
    [T: 'static] RefCell<T>;
    [T: 'static] std::sync::Mutex<T>;
    [T: 'static] std::sync::RwLock<T>;
    [T: 'static] VecDeque<T>;
    [T: 'static] LinkedList<T>;
    [T: 'static] BinaryHeap<T>;
    [T: 'static] BTreeSet<T>;
    [T: 'static, S: 'static] HashSet<T, S>;
    [K: 'static, V: 'static] BTreeMap<K, V>;
    [K: 'static, V: 'static, S: 'static] HashMap<K, V, S>;
    [T: 'static] std::ops::Range<T>;
    [T: 'static] std::ops::RangeInclusive<T>;
    [T: 'static] std::sync::mpsc::Sender<T>: Clone;
    [T: ToOwned + ?Sized + 'static] std::borrow::Cow<'static, T>: Clone;
    [] std::cmp::Ordering: Clone Debug;
    [] std::ffi::CString: Clone Debug;
    [] std::ffi::OsString: Clone Debug;
    [] std::path::PathBuf: Clone Debug;
    [] std::time::Duration: Clone Debug;
    [] std::time::Instant: Clone Debug;
    [] std::time::SystemTime: Clone Debug;
    [] Error: Clone Debug;
}
