//! Numbers, booleans, characters and selectors in messages.

use std::any::TypeId;
use std::cell::Cell;
use std::ffi::c_void;
use std::num::NonZero;

use super::{ByValue, Encode, InC, Place, Value, encoding_of};
use crate::object::{AnyObject, Id};
use crate::selector::Sel;

/// The items that every `Copy` scalar shares.
macro_rules! scalar_items {
    ($in_c:expr, $zero:expr) => {
        type Passing = ByValue;
        const IN_C: InC = $in_c;

        #[inline]
        fn __zero() -> Option<Self> {
            $zero
        }

        fn __duplicate(&self) -> Option<Self> {
            Some(*self)
        }
    };
}

const fn integer_code(size: usize, signed: bool) -> char {
    let code = ['c', 's', 'i', 'q', 't'][size.ilog2() as usize];
    if signed { code } else { code.to_ascii_uppercase() }
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        // SAFETY: C has an integer of each size.
        unsafe impl Encode for $integer {
            scalar_items!(InC::PLAIN, Some(0));

            fn __write_encoding(out: &mut String, _: Place) {
                out.push(integer_code(size_of::<Self>(), Self::MIN != 0));
            }

            fn __describe(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{self}")
            }

            #[inline]
            fn __into_value(self) -> Value {
                i128::try_from(self).map_or_else(|_| Value::Other(super::Opaque::new(self)), Value::Int)
            }

            fn __as_plain(&self) -> Option<Value> {
                Some(Value::String(self.to_string()))
            }

            #[inline(always)]
            fn __from_value(value: Value) -> Option<Self> {
                let Value::Int(integer) = value else {
                    return value.as_str()?.parse().ok().filter(|large| i128::try_from(*large).is_err());
                };
                // It owns nothing, but would be given to the code that drops any value.
                std::mem::forget(value);
                integer.try_into().ok()
            }
        }

        // SAFETY: the same integer, and `import` refuses zero.
        unsafe impl Encode for NonZero<$integer> {
            scalar_items!(InC::CHECKED, None);

            fn __write_encoding(out: &mut String, place: Place) {
                <$integer>::__write_encoding(out, place);
            }

            fn __into_value(self) -> Value {
                self.get().__into_value()
            }

            fn __from_value(value: Value) -> Option<Self> {
                Self::new(value.convert()?)
            }

            unsafe fn __import(place: *mut Self) -> bool {
                // SAFETY: `place` holds C's integer of this size.
                unsafe { place.cast::<$integer>().read() != 0 }
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

macro_rules! floats {
    ($($float:ty: $code:literal)*) => {$(
        // SAFETY: C's `float` and `double`.
        unsafe impl Encode for $float {
            scalar_items!(InC::PLAIN, Some(0.0));

            fn __write_encoding(out: &mut String, _: Place) {
                out.push($code);
            }

            #[inline]
            fn __into_value(self) -> Value {
                Value::Float(self.into())
            }

            /// A float may round but not overflow; an integer must be exact.
            #[inline]
            fn __from_value(value: Value) -> Option<Self> {
                match value {
                    Value::Float(float) => Some(float as Self).filter(|near| near.is_finite() == float.is_finite()),
                    Value::Int(integer) => Some(integer as Self).filter(|near| *near as i128 == integer && integer != i128::MAX),
                    _ => None,
                }
            }
        }
    )*};
}

floats!(f32: 'f' f64: 'd');

// SAFETY: one byte, which `import` makes zero or one.
unsafe impl Encode for bool {
    scalar_items!(InC::PLAIN, Some(false));

    /// `BOOL` in a signature, and `_Bool` in a struct.
    fn __write_encoding(out: &mut String, place: Place) {
        out.push(if place == Place::Member { 'B' } else { 'C' });
    }

    fn __into_value(self) -> Value {
        Value::Bool(self)
    }

    fn __from_value(value: Value) -> Option<Self> {
        let Value::Bool(flag) = value else { return None };
        Some(flag)
    }

    unsafe fn __import(place: *mut Self) -> bool {
        // SAFETY: `place` holds C's one-byte `BOOL`.
        unsafe { place.write(place.cast::<u8>().read() != 0) };
        true
    }
}

// SAFETY: a `uint32_t`, which `import` checks.
unsafe impl Encode for char {
    scalar_items!(InC::CHECKED, Some('\0'));

    fn __write_encoding(out: &mut String, place: Place) {
        u32::__write_encoding(out, place);
    }

    fn __into_value(self) -> Value {
        Value::String(self.into())
    }

    fn __from_value(value: Value) -> Option<Self> {
        String::__from_value(value)?.parse().ok()
    }

    unsafe fn __import(place: *mut Self) -> bool {
        // SAFETY: `place` holds C's `uint32_t`.
        Self::from_u32(unsafe { place.cast::<u32>().read() }).is_some()
    }
}

// SAFETY: it has no bytes.
unsafe impl Encode for () {
    scalar_items!(InC::PLAIN, Some(()));

    fn __write_encoding(out: &mut String, _: Place) {
        out.push('v');
    }

    fn __into_value(self) -> Value {
        Value::Nil
    }

    fn __from_value(value: Value) -> Option<Self> {
        matches!(value, Value::Nil).then_some(())
    }
}

// SAFETY: it only ever stands behind a raw pointer.
unsafe impl Encode for c_void {
    type Passing = ByValue;

    fn __write_encoding(out: &mut String, _: Place) {
        out.push('v');
    }
}

// SAFETY: a `SEL`, which `import` replaces with the canonical one.
unsafe impl Encode for Sel {
    scalar_items!(InC::HANDLE, None);

    fn __write_encoding(out: &mut String, _: Place) {
        out.push(':');
    }

    fn __into_value(self) -> Value {
        Value::Selector(self)
    }

    fn __from_value(value: Value) -> Option<Self> {
        match value {
            Value::Selector(selector) => Some(selector),
            Value::String(name) => Some(Sel::register(&name)),
            _ => None,
        }
    }

    unsafe fn __import(place: *mut Self) -> bool {
        // SAFETY: `place` holds null or a registered `SEL`.
        unsafe { Sel::from_c(place.cast::<*const c_void>().read()).map(|selector| place.write(selector)).is_some() }
    }
}

/// The encoding of a run-time ivar, whose type need not be [`Encode`]: known for a scalar, bare or in a `Cell`, and for
/// a plain object reference.
pub(crate) fn encoding_of_scalar_cell(id: TypeId) -> String {
    macro_rules! search {
        ($($type:ty),*) => {
            [$((TypeId::of::<$type>(), TypeId::of::<Cell<$type>>(), encoding_of::<$type> as fn() -> String)),*]
        };
    }
    let known = search!(bool, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize, f32, f64, Option<Id<AnyObject>>);
    known.iter().find(|(bare, cell, _)| id == *bare || id == *cell).map_or("?".into(), |(_, _, encoding)| encoding())
}
