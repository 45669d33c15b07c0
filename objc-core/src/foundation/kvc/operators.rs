//! The collection operators of a key path: `@count`, `@sum`, `@avg`, `@min` and `@max`.

use std::cmp::Ordering;

use crate::error::{Error, ErrorKind};
use crate::foundation::bridge;
use crate::marshal::Value;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Operator {
    Count,
    Sum,
    Average,
    Min,
    Max,
}

impl Operator {
    pub(crate) fn named(key: &str) -> Option<Self> {
        match key {
            "@count" => Some(Self::Count),
            "@sum" => Some(Self::Sum),
            "@avg" => Some(Self::Average),
            "@min" => Some(Self::Min),
            "@max" => Some(Self::Max),
            _ => None,
        }
    }
}

/// A key path, taken apart at its first operator.
#[derive(Clone, Copy)]
pub(crate) struct Operation<'a> {
    pub(crate) collection: &'a str,
    pub(crate) operator: Operator,
    /// What is read of each member; `None` for the member itself.
    pub(crate) operand: Option<&'a str>,
}

impl<'a> Operation<'a> {
    pub(crate) fn of(path: &'a str) -> Option<Self> {
        path.match_indices(".@").find_map(|(dot, _)| {
            let rest = &path[dot + 1..];
            let (key, operand) = rest.split_once('.').map_or((rest, None), |(key, operand)| (key, Some(operand)));
            let operand = operand.filter(|operand| *operand != "self");
            Some(Self { collection: &path[..dot], operator: Operator::named(key)?, operand })
        })
    }
}

/// The keys of a path that some object has.
pub(crate) fn without_operators(path: &str) -> String {
    let (mut keys, mut rest) = (Vec::new(), Some(path));
    while let Some(operation) = rest.and_then(Operation::of) {
        keys.push(operation.collection);
        rest = operation.operand;
    }
    keys.extend(rest);
    keys.join(".")
}

/// An operator's result for the values so far. All but `@count` pass over nil.
#[derive(Clone)]
pub(crate) struct Total {
    operator: Operator,
    /// How many members have been seen.
    pub(crate) members: usize,
    values: usize,
    value: Value,
}

impl Total {
    pub(crate) fn new(operator: Operator) -> Self {
        Self { operator, members: 0, values: 0, value: Value::Nil }
    }

    pub(crate) fn add(&mut self, value: Value) -> Result<(), Error> {
        let found = value.summary();
        let unfit = |verb| Error::new(ErrorKind::TypeMismatch, format!("{found} cannot be {verb}"));
        let value = match value {
            Value::Nil => return Ok(()),
            Value::Object(_) => bridge(value).ok_or_else(|| unfit("added up or compared"))?,
            value => value,
        };
        let wanted = if self.operator == Operator::Min { Ordering::Less } else { Ordering::Greater };
        match self.operator {
            Operator::Sum | Operator::Average => {
                self.value = sum(&self.value, &value).ok_or_else(|| unfit("added"))??
            }
            _ if compare(&value, &self.value).ok_or_else(|| unfit("compared with the others"))? == wanted
                || self.value.is_nil() =>
            {
                self.value = value;
            }
            _ => {}
        }
        self.values += 1;
        Ok(())
    }

    pub(crate) fn result(&self) -> Value {
        match self.operator {
            Operator::Count => self.members.into(),
            Operator::Sum if self.value.is_nil() => 0.into(),
            Operator::Average => self.value.as_f64().map(|sum| sum / self.values as f64).into(),
            _ => self.value.clone(),
        }
    }
}

/// A boolean counts as zero or one. `None` if the value is no number.
fn sum(total: &Value, value: &Value) -> Option<Result<Value, Error>> {
    let too_large = || Error::new(ErrorKind::OutOfBounds, "the sum does not fit in 128 bits");
    match (total, value) {
        (Value::Nil, _) => sum(&Value::Int(0), value),
        (_, Value::Bool(flag)) => sum(total, &Value::Int((*flag).into())),
        (Value::Int(total), Value::Int(value)) => Some(total.checked_add(*value).map(Value::Int).ok_or_else(too_large)),
        _ => Some(Ok(Value::Float(total.as_f64()? + value.as_f64()?))),
    }
}

/// Numbers, strings, and structs such as durations, field by field. An enum's own order cannot be seen from here.
fn compare(value: &Value, best: &Value) -> Option<Ordering> {
    match (value, best) {
        (_, Value::Nil) => compare(value, value),
        (Value::Int(_), Value::Int(_)) | (Value::Bool(_), Value::Bool(_)) | (Value::String(_), Value::String(_)) => {
            Some(value.order(best))
        }
        (Value::Record(own), Value::Record(other)) if own.name() == other.name() && own.variant().is_none() => {
            Some(value.order(best))
        }
        _ => Some(value.as_f64()?.total_cmp(&best.as_f64()?)),
    }
}
