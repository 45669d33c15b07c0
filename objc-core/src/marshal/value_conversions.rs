//! Making a [`Value`] with `From`, and reading one with `TryFrom` and accessors.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::{BuildHasher, Hash};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::known_traits::remember_encode;
use super::{Encode, Value};
use crate::error::Error;
use crate::object::{AnyObject, Id, ObjectType};
use crate::selector::Sel;

impl Value {
    /// Whether this is nil.
    #[inline]
    pub fn is_nil(&self) -> bool {
        matches!(self, Self::Nil)
    }

    /// The boolean, if this is one.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(flag) = self { Some(*flag) } else { None }
    }

    /// The integer, if this is one that fits.
    pub fn as_i64(&self) -> Option<i64> {
        if let Self::Int(integer) = self { (*integer).try_into().ok() } else { None }
    }

    /// The float, or the nearest one to an integer.
    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Self::Int(integer) => Some(*integer as f64),
            Self::Float(float) => Some(*float),
            _ => None,
        }
    }

    /// The text, if this is a string.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// The object, if this is one.
    pub fn as_object(&self) -> Option<&AnyObject> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }

    /// The members, if this is a list.
    pub fn as_list(&self) -> Option<&[Self]> {
        if let Self::List(members) = self { Some(members) } else { None }
    }

    /// The keys and values, if this is a map.
    pub fn as_map(&self) -> Option<&[(Self, Self)]> {
        if let Self::Map(entries) = self { Some(entries) } else { None }
    }

    /// What a map has for a string, or the field of a record with that name.
    pub fn get(&self, key: &str) -> Option<&Self> {
        if let Self::Record(record) = self {
            return record.fields().get(key);
        }
        self.as_map()?.iter().find_map(|(own, value)| (own.as_str() == Some(key)).then_some(value))
    }
}

/// Each may name the types of its members, which are then known to be `Encode`.
macro_rules! convert {
    ($([$($generics:tt)*] $type:ty $(: $($member:ident)+)?;)*) => {$(
        impl<$($generics)*> From<$type> for Value {
            #[inline]
            fn from(value: $type) -> Self {
                $($(remember_encode::<$member>();)+)?
                value.__into_value()
            }
        }

        impl<$($generics)*> TryFrom<Value> for $type {
            type Error = Error;

            fn try_from(value: Value) -> Result<Self, Error> {
                $($(remember_encode::<$member>();)+)?
                value.into_rust()
            }
        }
    )*};
    ($($type:ty),*) => { convert!($([] $type;)*); };
}

convert!((), bool, char, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize, i128, u128, f32, f64);
convert!(String, Sel, PathBuf, Duration, SystemTime);

convert! {
    [T: ObjectType + ?Sized] Id<T>;
    [T: Encode + 'static] Vec<T>;
    [T: Encode + 'static, const N: usize] [T; N];
    [T: Encode + 'static] VecDeque<T>: T;
    [T: Encode + Ord + 'static] BTreeSet<T>: T;
    [T: Encode + Eq + Hash + 'static, S: BuildHasher + Default + 'static] HashSet<T, S>: T;
    [K: Encode + Ord + 'static, V: Encode + 'static] BTreeMap<K, V>: K V;
    [K: Encode + Eq + Hash + 'static, V: Encode + 'static, S: BuildHasher + Default + 'static] HashMap<K, V, S>: K V;
    [T: Encode + 'static, E: Encode + 'static] Result<T, E>: T E;
    [A: Encode + 'static, B: Encode + 'static] (A, B);
    [A: Encode + 'static, B: Encode + 'static, C: Encode + 'static] (A, B, C);
}

impl<T: Encode + 'static> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.__into_value()
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl From<&String> for Value {
    fn from(text: &String) -> Self {
        Self::String(text.clone())
    }
}

impl From<&Path> for Value {
    fn from(path: &Path) -> Self {
        path.to_owned().into()
    }
}

impl<T: ObjectType + ?Sized> From<&Id<T>> for Value {
    fn from(object: &Id<T>) -> Self {
        object.clone().into()
    }
}

/// A list.
impl<T: Into<Self>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(members: I) -> Self {
        Self::List(members.into_iter().map(T::into).collect())
    }
}
