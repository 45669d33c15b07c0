//! The standard library's strings and containers in messages.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::fmt::{self, Write};
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::Arc;

use super::TypeInfo;
use super::boxed::{Boxed, take_result_as};
use super::known_traits::{describe_error, try_clone};
use super::passing::Passing;
use super::{ByValue, Encode, InC, Opaque, Place, Value};
use crate::error::Error;

// SAFETY: C has no such type.
unsafe impl Encode for String {
    type Passing = ByValue;

    fn __duplicate(&self) -> Option<Self> {
        Some(self.clone())
    }

    fn __into_value(self) -> Value {
        Value::String(self)
    }

    fn __from_value(value: Value) -> Option<Self> {
        let Value::String(text) = value else { return None };
        Some(text)
    }
}

// SAFETY: C sees it only where `None` is a null pointer.
unsafe impl<T: Encode> Encode for Option<T> {
    type Passing = <T::Passing as Passing<T>>::Optional;
    const IN_C: InC = if T::IN_C.non_null { InC { non_null: false, ..T::IN_C } } else { InC::ABSENT };
    const LEADS_TO_CONST: Option<bool> = if Self::IN_C.layout { T::LEADS_TO_CONST } else { None };

    fn __write_encoding(out: &mut String, place: Place) {
        if Self::IN_C.layout || Self::Passing::OBJECT.is_some() {
            T::__write_encoding(out, place)
        } else {
            out.push('?')
        }
    }

    #[inline]
    fn __zero() -> Option<Self> {
        Some(None)
    }

    fn __duplicate(&self) -> Option<Self> {
        self.as_ref().map_or(Some(None), |inner| inner.__duplicate().map(Some))
    }

    fn __into_value(self) -> Value
    where
        Self: 'static,
    {
        let Some(inner) = self else { return Value::Nil };
        match inner.__into_value() {
            // `Some(None)` and `Some(())` must not read as `None`.
            Value::Nil => Value::Other(Opaque::new(T::__from_value(Value::Nil))),
            value => value,
        }
    }

    fn __from_value(value: Value) -> Option<Self>
    where
        Self: 'static,
    {
        if let Value::Nil = value { Some(None) } else { value.convert().map(Some) }
    }

    unsafe fn __from_result(result: &mut dyn Boxed) -> Option<Self>
    where
        Self: 'static,
    {
        // SAFETY: `result` holds a `Return` type.
        unsafe { take_result_as(result).or_else(|| T::__from_result(result).map(Some)) }
    }

    fn __into_value_for(self, wanted: &TypeInfo) -> Value
    where
        Self: 'static,
    {
        match self {
            Some(inner) if !wanted.is::<Self>() => inner.__into_value_for(wanted),
            whole => whole.__into_value(),
        }
    }

    unsafe fn __import(place: *mut Self) -> bool {
        // SAFETY: `IN_C` has a layout, so this is one pointer.
        unsafe { place.cast::<*const ()>().read().is_null() || T::__import(place.cast()) }
    }

    unsafe fn __export(place: *mut Self) {
        // SAFETY: `place` holds a value that is not dropped afterwards.
        unsafe {
            if let Some(inner) = &mut *place {
                T::__export(inner);
            }
        }
    }
}

fn list_into_value<T: Encode + 'static>(items: impl IntoIterator<Item = T>) -> Value {
    Value::List(items.into_iter().map(T::__into_value).collect())
}

// SAFETY: C has no such type.
unsafe impl<T: Encode + 'static> Encode for Vec<T> {
    type Passing = ByValue;

    fn __duplicate(&self) -> Option<Self> {
        self.iter().map(T::__duplicate).collect()
    }

    fn __into_value(self) -> Value {
        list_into_value(self)
    }

    fn __from_value(value: Value) -> Option<Self> {
        let Value::List(items) = value else { return None };
        items.into_iter().map(Value::convert).collect()
    }
}

// SAFETY: C has the same array, but only as a member or behind a pointer.
unsafe impl<T: Encode + 'static, const N: usize> Encode for [T; N] {
    type Passing = ByValue;
    const IN_C: InC = InC { by_value: false, non_null: false, ..T::IN_C };

    fn __write_encoding(out: &mut String, place: Place) {
        _ = write!(out, "[{N}");
        T::__write_encoding(out, if place == Place::Distant { place } else { Place::Member });
        out.push(']');
    }

    fn __zero() -> Option<Self> {
        (0..N).map(|_| T::__zero()).collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    fn __duplicate(&self) -> Option<Self> {
        self.iter().map(T::__duplicate).collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    fn __into_value(self) -> Value {
        list_into_value(self)
    }

    fn __from_value(value: Value) -> Option<Self> {
        Vec::__from_value(value)?.try_into().ok()
    }

    unsafe fn __import(place: *mut Self) -> bool {
        // SAFETY: `place` holds C's array, so there is a value of the C type for each element.
        (0..N).all(|index| unsafe { T::__import(place.cast::<T>().add(index)) })
    }

    unsafe fn __export(place: *mut Self) {
        for index in 0..N {
            // SAFETY: the element is inside the array, which is not dropped afterwards.
            unsafe { T::__export(place.cast::<T>().add(index)) };
        }
    }
}

macro_rules! tuple {
    () => {};
    ($($T:ident $value:ident $index:tt)+) => {
        // SAFETY: C has no such type.
        unsafe impl<$($T: Encode + 'static),+> Encode for ($($T,)+) {
            type Passing = ByValue;

            fn __zero() -> Option<Self> {
                Some(($($T::__zero()?,)+))
            }

            fn __duplicate(&self) -> Option<Self> {
                Some(($(self.$index.__duplicate()?,)+))
            }

            fn __into_value(self) -> Value {
                Value::List(vec![$(self.$index.__into_value()),+])
            }

            fn __from_value(value: Value) -> Option<Self> {
                let Value::List(items) = value else { return None };
                let [$($value),+] = items.try_into().ok()?;
                Some(($($value.convert()?,)+))
            }
        }
    };
}

super::for_each_arity!(tuple);

// SAFETY: C has no such type.
unsafe impl<T: 'static, E: 'static> Encode for Result<T, E> {
    type Passing = ByValue;

    fn __duplicate(&self) -> Option<Self> {
        try_clone(self)
    }

    fn __error_text(&self) -> Option<String> {
        self.as_ref().err().map(describe_error)
    }

    fn __describe(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_ok() { "Ok(..)" } else { "Err(..)" })
    }
}

// SAFETY: it has no bytes.
unsafe impl<T: ?Sized + 'static> Encode for PhantomData<T> {
    type Passing = ByValue;
    const IN_C: InC = InC { by_value: false, ..InC::PLAIN };

    fn __write_encoding(_: &mut String, _: Place) {}

    fn __zero() -> Option<Self> {
        Some(Self)
    }

    fn __duplicate(&self) -> Option<Self> {
        Some(Self)
    }
}

// SAFETY: C is told nothing of its layout. The encoding is for listing a class's fields.
unsafe impl<T: Encode + 'static> Encode for Cell<T> {
    type Passing = ByValue;

    fn __write_encoding(out: &mut String, place: Place) {
        T::__write_encoding(out, place);
    }

    fn __duplicate(&self) -> Option<Self> {
        try_clone(self)
    }
}

/// Types that pass whole, and that C and [`Value`] do not look into. Each names the traits that it has; `MaybeClone`
/// depends on its parameters.
macro_rules! opaque {
    ($([$($generics:tt)*] $type:ty $(: $($known:ident)+)?;)*) => {$(
        // SAFETY: C has no such type.
        unsafe impl<$($generics)*> $crate::marshal::Encode for $type {
            type Passing = $crate::marshal::ByValue;
            $($(opaque!(@$known);)+)?
        }
    )*};
    (@Clone) => {
        fn __duplicate(&self) -> Option<Self> {
            Some(Clone::clone(self))
        }
    };
    (@MaybeClone) => {
        fn __duplicate(&self) -> Option<Self> {
            try_clone(self)
        }
    };
    (@Debug) => {
        fn __describe(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            std::fmt::Debug::fmt(self, f)
        }
    };
}

opaque! {
    [T: ?Sized + 'static] Box<T>: MaybeClone;
    [T: ?Sized + 'static] std::pin::Pin<Box<T>>;
    [T: ?Sized + 'static] Rc<T>: Clone;
    [T: ?Sized + 'static] Arc<T>: Clone;
    [T: ?Sized + 'static] std::rc::Weak<T>: Clone;
    [T: ?Sized + 'static] std::sync::Weak<T>: Clone;
    [T: 'static] RefCell<T>: MaybeClone;
    [T: 'static] std::sync::Mutex<T>;
    [T: 'static] std::sync::RwLock<T>;
    [T: 'static] VecDeque<T>: MaybeClone;
    [T: 'static] LinkedList<T>: MaybeClone;
    [T: 'static] BinaryHeap<T>: MaybeClone;
    [T: 'static] BTreeSet<T>: MaybeClone;
    [T: 'static, S: 'static] HashSet<T, S>: MaybeClone;
    [K: 'static, V: 'static] BTreeMap<K, V>: MaybeClone;
    [K: 'static, V: 'static, S: 'static] HashMap<K, V, S>: MaybeClone;
    [T: 'static] std::ops::Range<T>: MaybeClone;
    [T: 'static] std::ops::RangeInclusive<T>: MaybeClone;
    [T: 'static] std::sync::mpsc::Sender<T>: Clone;
    [T: ToOwned + ?Sized + 'static] std::borrow::Cow<'static, T>: Clone;
    [] std::cmp::Ordering: Clone Debug;
    [] std::ffi::CString: Clone Debug;
    [] std::ffi::OsString: Clone Debug;
    [] std::net::IpAddr: Clone Debug;
    [] std::net::Ipv4Addr: Clone Debug;
    [] std::net::Ipv6Addr: Clone Debug;
    [] std::net::SocketAddr: Clone Debug;
    [] std::path::PathBuf: Clone Debug;
    [] std::time::Duration: Clone Debug;
    [] std::time::Instant: Clone Debug;
    [] std::time::SystemTime: Clone Debug;
    [] Error: Clone Debug;
}
