//! `NSNumber`: an immutable integer, float or boolean, in the pointer when it fits.

use std::cmp::Ordering;
use std::ffi::c_void;
use std::fmt;
use std::num::ParseFloatError;
use std::str::FromStr;

use super::NSString;
use super::external::owner_of;
use super::std_traits::std_traits_by_message;
use crate::marshal::Value;
use crate::objc_class;
use crate::object::{AnyObject, Id, ObjectType, Tag};

/// A number as an object. Booleans, integers of up to 59 bits and floats with a short mantissa, such as `0.25`, live
/// in a tagged pointer.
///
/// Numbers are equal when their values are, whatever their types. The accessors convert as `as` does.
///
/// ```
/// # use objc_core::prelude::*;
/// assert_eq!(NSNumber::from_i64(2), NSNumber::from_f64(2.0));
/// assert_eq!(NSNumber::from_f64(2.75).as_i64(), 2);
/// ```
#[objc_class(thread_safe)]
pub struct NSNumber;

#[objc_class(superclass = NSNumber)]
struct NSTaggedPointerNumber;

#[objc_class(superclass = NSNumber)]
struct NSHeapNumber {
    number: Number,
}

/// What an `NSNumber` holds.
#[derive(Clone, Copy)]
pub enum Number {
    /// A `bool`.
    Bool(bool),
    /// An `i64` or a `u64`.
    Int(i128),
    /// An `f64`.
    Float(f64),
    /// It prints with fewer digits.
    Single(f32),
}

const TAG: usize = 1;
/// A payload is a value above two bits that say its kind.
const KIND_BITS: u32 = 2;
const VALUE_BITS: u32 = Tag::<NSTaggedPointerNumber>::PAYLOAD_BITS - KIND_BITS;
/// A value is the top of a float's bits, or the bottom of an integer's.
const SPARE_BITS: u32 = u64::BITS - VALUE_BITS;

impl Number {
    fn to_payload(self) -> Option<usize> {
        let (kind, top_aligned) = match self {
            Self::Bool(flag) => (0, u64::from(flag) << SPARE_BITS),
            Self::Int(integer) => (1, i64::try_from(integer).ok()?.checked_mul(1 << SPARE_BITS)?.cast_unsigned()),
            Self::Float(float) => (2, float.to_bits()),
            Self::Single(float) => (3, u64::from(float.to_bits()) << u32::BITS),
        };
        (top_aligned.trailing_zeros() >= SPARE_BITS)
            .then_some(((top_aligned >> SPARE_BITS) as usize) << KIND_BITS | kind)
    }

    fn from_payload(payload: usize) -> Self {
        let top_aligned = ((payload >> KIND_BITS) as u64) << SPARE_BITS;
        match payload % (1 << KIND_BITS) {
            0 => Self::Bool(top_aligned != 0),
            1 => Self::Int((top_aligned.cast_signed() >> SPARE_BITS).into()),
            2 => Self::Float(f64::from_bits(top_aligned)),
            _ => Self::Single(f32::from_bits((top_aligned >> u32::BITS) as u32)),
        }
    }

    fn into_object(self) -> Id<NSNumber> {
        if let Some(foundation) = owner_of::<NSNumber>() {
            return foundation.number(self);
        }
        let tagged =
            self.to_payload().and_then(|payload| Tag::<NSTaggedPointerNumber>::register(TAG).ok()?.object(payload));
        tagged.map_or_else(|| Id::new(NSHeapNumberIvars { base: NSNumberIvars {}, number: self }).upcast(), Id::upcast)
    }

    /// The same for equal numbers: a whole value, or else a float's bits.
    fn identity(self) -> Result<i128, u64> {
        match self {
            Self::Bool(flag) => Ok(flag.into()),
            Self::Int(integer) => Ok(integer),
            Self::Single(float) => Self::Float(float.into()).identity(),
            Self::Float(float) if float.fract() == 0.0 && float.abs() <= u64::MAX as f64 => Ok(float as i128),
            Self::Float(float) => Err(if float.is_nan() { f64::NAN } else { float }.to_bits()),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(flag) => u8::from(*flag).fmt(f),
            Self::Int(integer) => integer.fmt(f),
            Self::Float(float) => f.write_str(&significant_digits(*float, 16)),
            Self::Single(float) => f.write_str(&significant_digits((*float).into(), 7)),
        }
    }
}

/// `printf`'s `%g`, in which Foundation describes a float.
fn significant_digits(float: f64, digits: usize) -> String {
    let scientific = format!("{float:.*e}", digits - 1);
    let Some((mantissa, Ok(exponent))) = scientific.split_once('e').map(|(front, back)| (front, back.parse::<i32>()))
    else {
        return scientific.to_lowercase();
    };
    let trimmed = |text: &str| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }.to_owned()
    };
    if (-4..digits as i32).contains(&exponent) {
        trimmed(&format!("{float:.*}", (digits as i32 - 1 - exponent) as usize))
    } else {
        format!("{}e{exponent:+03}", trimmed(mantissa))
    }
}

/// A constructor and an accessor for each C number type.
macro_rules! conversions {
    ($($visibility:vis $type:ty: $kind:ident, $from:ident $with:literal, $as:ident $value:literal;)*) => {
        #[objc_class]
        impl NSNumber {$(
            #[doc = concat!("A number with this value; the selector is `", $with, "`.")]
            #[objc_method($with)]
            $visibility fn $from(value: $type) -> Id<NSNumber> {
                Number::$kind(value as _).into_object()
            }

            #[doc = concat!("The value as `", stringify!($type), "`; the selector is `", $value, "`.")]
            #[objc_method($value)]
            $visibility fn $as(&self) -> $type {
                match self.number() {
                    Number::Bool(flag) => u8::from(flag) as $type,
                    Number::Int(integer) => integer as $type,
                    Number::Float(float) => float as $type,
                    Number::Single(float) => float as $type,
                }
            }
        )*}
    };
}

conversions! {
    pub i64: Int, from_i64 "numberWithLongLong:", as_i64 "longLongValue";
    pub u64: Int, from_u64 "numberWithUnsignedLongLong:", as_u64 "unsignedLongLongValue";
    pub f64: Float, from_f64 "numberWithDouble:", as_f64 "doubleValue";
    i32: Int, from_i32 "numberWithInt:", as_i32 "intValue";
    u32: Int, from_u32 "numberWithUnsignedInt:", as_u32 "unsignedIntValue";
    isize: Int, from_isize "numberWithInteger:", as_isize "integerValue";
    usize: Int, from_usize "numberWithUnsignedInteger:", as_usize "unsignedIntegerValue";
    f32: Single, from_f32 "numberWithFloat:", as_f32 "floatValue";
}

#[objc_class]
impl NSNumber {
    fn number(&self) -> Number {
        match self.downcast_ref::<NSTaggedPointerNumber>().and_then(|tagged| tagged.tagged_payload()) {
            Some(payload) => Number::from_payload(payload),
            None => match self.downcast_ref::<NSHeapNumber>() {
                Some(heap) => heap.number,
                None => owner_of::<NSNumber>().map_or(Number::Int(0), |foundation| foundation.value(self)),
            },
        }
    }

    pub(super) fn to_value(&self) -> Value {
        match self.number() {
            Number::Bool(flag) => Value::Bool(flag),
            Number::Int(integer) => Value::Int(integer),
            Number::Float(float) => Value::Float(float),
            Number::Single(float) => Value::Float(float.into()),
        }
    }

    /// A boolean; the selector is `numberWithBool:`.
    #[objc_method(numberWithBool:)]
    pub fn from_bool(value: bool) -> Id<NSNumber> {
        Number::Bool(value).into_object()
    }

    /// Whether the value is other than zero; the selector is `boolValue`.
    #[objc_method(boolValue)]
    pub fn as_bool(&self) -> bool {
        self.number().identity() != Ok(0)
    }

    #[objc_method]
    fn description(&self) -> Id<NSString> {
        self.number().to_string().into()
    }

    #[objc_method]
    fn is_equal(&self, other: &AnyObject) -> bool {
        other.downcast_ref::<Self>().is_some_and(|other| self.number().identity() == other.number().identity())
    }

    #[objc_method(hash)]
    fn hash_value(&self) -> usize {
        self.number().identity().map_or_else(|bits| (bits ^ bits >> 32) as usize, |whole| whole as usize)
    }

    #[objc_method]
    fn copy_with_zone(&self, _zone: *mut c_void) -> Id<NSNumber> {
        self.retain()
    }
}

std_traits_by_message!(NSNumber);

macro_rules! from {
    ($($kind:ident: $($type:ty)*;)*) => {$($(
        impl From<$type> for Id<NSNumber> {
            fn from(value: $type) -> Self {
                Number::$kind(value as _).into_object()
            }
        }
    )*)*};
}

from! {
    Bool: bool;
    Int: i8 i16 i32 i64 isize u8 u16 u32 u64 usize;
    Single: f32;
    Float: f64;
}

/// An integer where the text is one of 64 bits, and otherwise a float.
impl FromStr for Id<NSNumber> {
    type Err = ParseFloatError;

    fn from_str(text: &str) -> Result<Self, ParseFloatError> {
        let integer = text.parse::<i64>().map(Self::from).or_else(|_| text.parse::<u64>().map(Self::from));
        integer.or_else(|_| text.parse::<f64>().map(Self::from))
    }
}

/// By exact value, whatever the types. NaN equals itself and comes last.
impl Ord for NSNumber {
    fn cmp(&self, other: &Self) -> Ordering {
        // A float that is no whole number of 64 bits is small or huge, so rounding the integer changes no answer.
        let float = |identity: Result<i128, u64>| identity.map_or_else(f64::from_bits, |whole| whole as f64);
        match (self.number().identity(), other.number().identity()) {
            (Ok(own), Ok(other)) => own.cmp(&other),
            (own, other) => float(own).total_cmp(&float(other)),
        }
    }
}

impl PartialOrd for NSNumber {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
