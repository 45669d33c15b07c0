//! The standard library's maps, sets and queues in messages. They pass whatever their members are, and a member that is
//! not known to be `Encode` stays whole inside their [`Value`].

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::{BuildHasher, Hash};

use super::known_traits::{Conversions, remember_encode, try_clone};
use super::{ByValue, Encode, Value};

/// A collection whose members are all `Encode`, which lets the macros report them through a type alias.
pub trait OfEncoded {
    /// Tells the runtime so.
    fn report_members();
}

macro_rules! lists {
    ($($type:ty $(, $S:ident)?: [$($bound:tt)*], is_sorted: $is_sorted:literal;)*) => {$(
        // SAFETY: C has no such type.
        unsafe impl<T: $($bound)* $(, $S: BuildHasher + Default + 'static)?> Encode for $type {
            type Passing = ByValue;

            fn __duplicate(&self) -> Option<Self> {
                try_clone(self)
            }

            fn __into_value(self) -> Value {
                let mut members: Vec<_> = self.into_iter().map(Conversions::known().into_value).collect();
                if !$is_sorted {
                    members.sort_by(Value::order);
                }
                Value::List(members)
            }

            fn __from_value(value: Value) -> Option<Self> {
                let Value::List(members) = value else { return None };
                members.into_iter().map(Conversions::<T>::known().from_value).collect()
            }
        }

        impl<T: Encode + 'static $(, $S)?> OfEncoded for $type {
            fn report_members() {
                remember_encode::<T>();
            }
        }
    )*};
}

lists! {
    VecDeque<T>: ['static], is_sorted: true;
    LinkedList<T>: ['static], is_sorted: true;
    BTreeSet<T>: [Ord + 'static], is_sorted: true;
    BinaryHeap<T>: [Ord + 'static], is_sorted: false;
    HashSet<T, S>, S: [Eq + Hash + 'static], is_sorted: false;
}

macro_rules! maps {
    ($($type:ty $(, $S:ident)?: [$($bound:tt)*], is_sorted: $is_sorted:literal;)*) => {$(
        // SAFETY: C has no such type.
        unsafe impl<K: $($bound)*, V: 'static $(, $S: BuildHasher + Default + 'static)?> Encode for $type {
            type Passing = ByValue;

            fn __duplicate(&self) -> Option<Self> {
                try_clone(self)
            }

            fn __into_value(self) -> Value {
                let (keys, values) = (Conversions::known().into_value, Conversions::known().into_value);
                let mut entries: Vec<_> = self.into_iter().map(|(key, value)| (keys(key), values(value))).collect();
                if !$is_sorted {
                    entries.sort_by(|own, other| own.0.order(&other.0));
                }
                Value::Map(entries)
            }

            /// A key that is there twice would lose a value.
            fn __from_value(value: Value) -> Option<Self> {
                let Value::Map(entries) = value else { return None };
                let (keys, values) = (Conversions::<K>::known().from_value, Conversions::<V>::known().from_value);
                let count = entries.len();
                let map: Option<Self> = entries.into_iter().map(|(key, value)| keys(key).zip(values(value))).collect();
                map.filter(|map| map.len() == count)
            }
        }

        impl<K: Encode + 'static, V: Encode + 'static $(, $S)?> OfEncoded for $type {
            fn report_members() {
                remember_encode::<K>();
                remember_encode::<V>();
            }
        }
    )*};
}

maps! {
    BTreeMap<K, V>: [Ord + 'static], is_sorted: true;
    HashMap<K, V, S>, S: [Eq + Hash + 'static], is_sorted: false;
}
