//! Writing a [`Value`].

use std::fmt;

use super::Value;

/// Writes the value as a literal. An object is its `description`.
impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nil => f.write_str("nil"),
            Self::Bool(flag) => flag.fmt(f),
            Self::Int(integer) => integer.fmt(f),
            Self::Float(float) => float.fmt(f),
            Self::String(text) => text.fmt(f),
            Self::Selector(selector) => selector.fmt(f),
            Self::Object(object) => fmt::Display::fmt(object, f),
            Self::List(items) => items.fmt(f),
            Self::Map(entries) => f.debug_map().entries(entries.iter().map(|(key, value)| (key, value))).finish(),
            Self::Record(record) => record.fmt(f),
            Self::Other(opaque) => opaque.fmt(f),
        }
    }
}

/// Writes a string, number or selector as it writes itself, and anything else with its parts as literals.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Float(float) => float.fmt(f),
            Self::String(text) => text.fmt(f),
            Self::Selector(selector) => selector.fmt(f),
            _ => fmt::Debug::fmt(&Parts(self), f),
        }
    }
}

/// A literal that shows every record's fields.
struct Parts<'a>(&'a Value);

impl fmt::Debug for Parts<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Value::List(items) => f.debug_list().entries(items.iter().map(Parts)).finish(),
            Value::Map(entries) => {
                f.debug_map().entries(entries.iter().map(|(key, value)| (Parts(key), Parts(value)))).finish()
            }
            Value::Record(record) => {
                let name = record.variant().unwrap_or(record.name());
                match record.fields() {
                    Value::Nil if !record.is_some() => f.write_str(name),
                    Value::Map(fields) if fields.iter().all(|(key, _)| is_identifier(key)) => {
                        let mut out = f.debug_struct(name);
                        for (key, value) in fields {
                            out.field(key.as_str().unwrap_or_default(), &Parts(value));
                        }
                        out.finish()
                    }
                    fields => f.debug_tuple(name).field(&Parts(fields)).finish(),
                }
            }
            simple => simple.fmt(f),
        }
    }
}

/// The only field of a newtype may be a map, whose keys are any text.
fn is_identifier(key: &Value) -> bool {
    key.as_str().is_some_and(|key| !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || c == '_'))
}
