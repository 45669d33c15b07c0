//! Strings, `Option`, `Result`, lists, tuples and the types that wrap one value, in messages.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::fmt::Write;
use std::marker::PhantomData;

use super::TypeInfo;
use super::boxed::{Boxed, take_result_as};
use super::known_traits::{Conversions, describe_error, try_clone};
use super::passing::Passing;
use super::record::variant_fields;
use super::{ByValue, Encode, InC, Place, Record, Value};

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
        let inner = inner.__into_value();
        if could_be_none(&inner) { Record::some(inner) } else { inner }
    }

    fn __member_type() -> Option<&'static TypeInfo> {
        T::__member_type()
    }

    fn __from_value(value: Value) -> Option<Self>
    where
        Self: 'static,
    {
        let inner = match value {
            Value::Nil => return Some(None),
            Value::Record(some) if some.is_some() => some.into_fields().convert(),
            Value::Map(_) if could_be_none(&value) => value.get("Some")?.clone().convert().or_else(|| value.convert()),
            value => value.convert(),
        };
        inner.map(Some)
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

/// Whether the value, or its plain form, would read as a `None` or as a `Some` of one.
fn could_be_none(value: &Value) -> bool {
    match value {
        Value::Nil => true,
        Value::Record(record) => record.variant().map_or_else(|| could_be_none(record.fields()), |name| name == "Some"),
        Value::Map(entries) => entries.len() == 1 && value.get("Some").is_some(),
        Value::Other(opaque) => opaque.to_plain().is_some_and(|plain| plain.as_str().is_none()),
        _ => false,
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

    fn __member_type() -> Option<&'static TypeInfo> {
        Some(TypeInfo::of::<T>())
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

    fn __member_type() -> Option<&'static TypeInfo> {
        Some(TypeInfo::of::<T>())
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

    fn __into_value(self) -> Value {
        match self {
            Ok(value) => Record::result("Ok", (Conversions::known().into_value)(value)),
            Err(error) => Record::result("Err", (Conversions::known().into_value)(error)),
        }
    }

    fn __from_value(value: Value) -> Option<Self> {
        let (variant, inner) = variant_fields::<Result<(), ()>>(value)?;
        match &*variant {
            "Ok" => (Conversions::known().from_value)(inner).map(Ok),
            "Err" => (Conversions::known().from_value)(inner).map(Err),
            _ => None,
        }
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

    fn __into_value(self) -> Value {
        Value::Nil
    }

    fn __from_value(value: Value) -> Option<Self> {
        value.is_nil().then_some(Self)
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

    fn __into_value(self) -> Value {
        self.into_inner().__into_value()
    }

    fn __from_value(value: Value) -> Option<Self> {
        value.convert().map(Self::new)
    }
}

// SAFETY: C has no such type.
unsafe impl<T: 'static> Encode for RefCell<T> {
    type Passing = ByValue;

    fn __duplicate(&self) -> Option<Self> {
        try_clone(self)
    }

    fn __into_value(self) -> Value {
        (Conversions::known().into_value)(self.into_inner())
    }

    fn __from_value(value: Value) -> Option<Self> {
        (Conversions::known().from_value)(value).map(Self::new)
    }
}

// SAFETY: C has no such type.
unsafe impl<T: ?Sized + 'static> Encode for Box<T> {
    type Passing = ByValue;

    fn __duplicate(&self) -> Option<Self> {
        try_clone(self)
    }

    fn __into_value(self) -> Value {
        (Conversions::of_box().into_value)(self)
    }

    fn __from_value(value: Value) -> Option<Self> {
        (Conversions::of_box().from_value)(value)
    }
}

// SAFETY: C has no such type.
unsafe impl<T: ToOwned + ?Sized + 'static> Encode for Cow<'static, T> {
    type Passing = ByValue;

    fn __duplicate(&self) -> Option<Self> {
        Some(self.clone())
    }

    fn __into_value(self) -> Value {
        (Conversions::known().into_value)(self.into_owned())
    }

    fn __from_value(value: Value) -> Option<Self> {
        (Conversions::known().from_value)(value).map(Self::Owned)
    }
}
