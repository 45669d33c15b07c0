//! Comparing values without sending a message.

use std::cmp::Ordering;

use super::Value;

impl Value {
    /// A total order: by kind, and then numbers, strings and whatever is made of them as one would expect.
    pub(crate) fn order(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Bool(own), Self::Bool(other)) => own.cmp(other),
            (Self::Int(own), Self::Int(other)) => own.cmp(other),
            (Self::Float(own), Self::Float(other)) => own.total_cmp(other),
            (Self::String(own), Self::String(other)) => own.cmp(other),
            (Self::Selector(own), Self::Selector(other)) => own.name().cmp(other.name()),
            (Self::Object(own), Self::Object(other)) => own.address().cmp(&other.address()),
            (Self::List(own), Self::List(other)) => order_each(own, other, Self::order),
            (Self::Map(own), Self::Map(other)) => {
                order_each(own, other, |own, other| own.0.order(&other.0).then_with(|| own.1.order(&other.1)))
            }
            (Self::Record(own), Self::Record(other)) => {
                own.variant().cmp(&other.variant()).then_with(|| own.fields().order(other.fields()))
            }
            _ => self.rank().cmp(&other.rank()),
        }
    }

    /// Whether no difference can be seen: objects are the same ones, NaN is NaN, and opaque values are all alike.
    pub(crate) fn looks_like(&self, other: &Self) -> bool {
        self.order(other).is_eq()
    }

    /// Whether the two are known to be the same, which opaque values never are.
    pub(crate) fn is_surely(&self, other: &Self) -> bool {
        self.looks_like(other) && !self.has_opaque_part()
    }

    fn has_opaque_part(&self) -> bool {
        match self {
            Self::List(members) => members.iter().any(Self::has_opaque_part),
            Self::Map(entries) => entries.iter().any(|(key, value)| key.has_opaque_part() || value.has_opaque_part()),
            Self::Record(record) => record.fields().has_opaque_part(),
            other => matches!(other, Self::Other(_)),
        }
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Nil => 0,
            Self::Bool(_) => 1,
            Self::Int(_) => 2,
            Self::Float(_) => 3,
            Self::String(_) => 4,
            Self::Selector(_) => 5,
            Self::Object(_) => 6,
            Self::List(_) => 7,
            Self::Map(_) => 8,
            Self::Record(_) => 9,
            Self::Other(_) => 10,
        }
    }
}

fn order_each<T>(own: &[T], other: &[T], order: impl Fn(&T, &T) -> Ordering) -> Ordering {
    let first_difference = own.iter().zip(other).map(|(own, other)| order(own, other)).find(|order| order.is_ne());
    first_difference.unwrap_or(own.len().cmp(&other.len()))
}
