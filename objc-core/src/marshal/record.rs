//! Structs and enums as data, and what `#[derive(Encode)]` makes and reads them with.

use std::any::TypeId;
use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;

use super::{Encode, Value};
use crate::error::type_name;
use crate::sync::local;

/// A struct or enum inside a [`Value`], taken apart.
///
/// It converts back to its own type only. Its [plain form](Self::into_plain) converts to any type of that shape, so a
/// bridge need only handle lists and maps.
///
/// ```
/// use objc_core::{Encode, Value};
///
/// #[derive(Encode, Debug, PartialEq)]
/// enum Shape {
///     Circle { radius: f64 },
/// }
///
/// let Value::Record(circle) = Value::new(Shape::Circle { radius: 2.0 }) else { panic!() };
/// assert_eq!((circle.name(), circle.variant()), ("Shape", Some("Circle")));
/// assert_eq!(circle.fields().get("radius"), Some(&Value::Float(2.0)));
///
/// let plain = circle.into_plain();
/// assert_eq!(plain.to_string(), r#"{"Circle": {"radius": 2.0}}"#);
/// assert_eq!(plain.into_rust::<Shape>()?, Shape::Circle { radius: 2.0 });
/// # Ok::<(), objc_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Record(Box<Parts>);

#[derive(Clone)]
struct Parts {
    kind: &'static RecordKind,
    name: &'static str,
    variant: Option<&'static str>,
    fields: Value,
}

pub(super) struct RecordKind {
    id: TypeId,
    pub(super) type_name: fn() -> String,
    debug: fn(&Record, &mut fmt::Formatter<'_>) -> fmt::Result,
}

impl RecordKind {
    /// `{:?}` goes through the type's own `Debug`, which may leave a secret out.
    fn of<T: Encode + 'static>() -> &'static Self {
        &const {
            Self {
                id: TypeId::of::<T>(),
                type_name: type_name::<T>,
                debug: |record, f| match T::__from_value(Value::Record(record.clone())) {
                    Some(value) => value.__describe(f),
                    None => write!(f, "<{}>", type_name::<T>()),
                },
            }
        }
    }

    const OPTION: &Self =
        &Self { id: TypeId::of::<Option<()>>(), type_name: || "Some".into(), debug: Record::write_variant };
    const RESULT: &Self =
        &Self { id: TypeId::of::<Result<(), ()>>(), type_name: || "Result".into(), debug: Record::write_variant };
}

impl Record {
    /// The type's name, without its path or parameters.
    pub fn name(&self) -> &'static str {
        self.0.name
    }

    /// Which variant it is, if the type is an enum.
    pub fn variant(&self) -> Option<&'static str> {
        self.0.variant
    }

    /// A map of the named fields; a list of the unnamed ones, or the only one itself; or nil if there are none.
    pub fn fields(&self) -> &Value {
        &self.0.fields
    }

    /// The value without its type. A struct is its [`fields`](Self::fields). A variant is a map from its name to its
    /// fields, or just its name if they are nil.
    pub fn into_plain(self) -> Value {
        match (self.0.variant, self.0.fields) {
            (None, fields) => fields,
            (Some(variant), Value::Nil) if self.0.kind.id != RecordKind::OPTION.id => variant.into(),
            (Some(variant), fields) => Value::Map(vec![(variant.into(), fields)]),
        }
    }

    fn value(kind: &'static RecordKind, name: &'static str, variant: Option<&'static str>, fields: Value) -> Value {
        Value::Record(Self(Box::new(Parts { kind, name, variant, fields })))
    }

    /// A `Some` that would otherwise read as `None`.
    pub(crate) fn some(inner: Value) -> Value {
        Self::value(RecordKind::OPTION, "Option", Some("Some"), inner)
    }

    pub(super) fn result(variant: &'static str, inner: Value) -> Value {
        Self::value(RecordKind::RESULT, "Result", Some(variant), inner)
    }

    pub(crate) fn is_some(&self) -> bool {
        self.0.kind.id == RecordKind::OPTION.id
    }

    pub(crate) fn into_fields(self) -> Value {
        self.0.fields
    }

    pub(super) fn kind(&self) -> &'static RecordKind {
        self.0.kind
    }

    fn write_variant(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple(self.0.variant.unwrap_or(self.0.name)).field(&self.0.fields).finish()
    }
}

impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        self.0.kind.id == other.0.kind.id && self.0.variant == other.0.variant && self.0.fields == other.0.fields
    }
}

impl fmt::Debug for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.0.kind.debug)(self, f)
    }
}

/// How many derived values may be taken apart or put together inside each other. A type may contain itself, and would
/// otherwise take a stack as deep as its value, or as its definition, which has no end.
pub(crate) const MAX_NESTING: usize = 256;

local! {
    /// One above the limit once a value has failed for being too deep, so that no level tries another way.
    static NESTING: Cell<usize> = Cell::new(0);
}

/// One level of a conversion in progress, which holds the depth outside it.
pub struct Nesting(usize);

impl Nesting {
    /// `None` past the limit, where a value stays whole.
    #[inline]
    pub fn to_take_apart() -> Option<Self> {
        let outer = NESTING.get();
        (outer < MAX_NESTING).then(|| Self(NESTING.replace(outer + 1)))
    }

    /// `None` past the limit, where the outermost conversion fails.
    #[inline]
    pub fn to_put_together() -> Option<Self> {
        let level = Self::to_take_apart();
        if level.is_none() {
            NESTING.set(MAX_NESTING + 1);
        }
        level
    }
}

impl Drop for Nesting {
    #[inline]
    fn drop(&mut self) {
        if self.0 == 0 || NESTING.get() <= MAX_NESTING {
            NESTING.set(self.0);
        }
    }
}

/// A `T`, or one variant of it, with these fields.
pub fn record<T: Encode + 'static>(name: &'static str, variant: Option<&'static str>, fields: Value) -> Value {
    Record::value(RecordKind::of::<T>(), name, variant, fields)
}

/// Named fields as a map.
pub fn named_fields<const N: usize>(names: [&str; N], values: [Value; N]) -> Value {
    Value::Map(names.into_iter().map(Value::from).zip(values).collect())
}

/// The fields of the struct `T`, from its record or its plain form.
pub fn struct_fields<T: 'static>(value: Value) -> Value {
    match value {
        Value::Record(record) if record.0.kind.id == TypeId::of::<T>() => record.0.fields,
        plain => plain,
    }
}

/// The variant of the enum `T` and its fields, from its record or its plain form.
pub fn variant_fields<T: 'static>(value: Value) -> Option<(Cow<'static, str>, Value)> {
    match value {
        Value::Record(record) if record.0.kind.id == TypeId::of::<T>() => {
            Some((record.0.variant?.into(), record.0.fields))
        }
        Value::Map(entries) => {
            let [(variant, fields)] = entries.try_into().ok()?;
            Some((variant.convert::<String>()?.into(), fields))
        }
        name => Some((name.convert::<String>()?.into(), Value::Nil)),
    }
}

/// The values of a map that has exactly these keys, in any order.
pub fn take_named<const N: usize>(fields: Value, names: [&str; N]) -> Option<[Value; N]> {
    let Value::Map(entries) = fields else { return None };
    let (mut found, mut values) = ([false; N], [const { Value::Nil }; N]);
    for (key, value) in entries {
        let index = names.iter().position(|name| key.as_str() == Some(name)).filter(|index| !found[*index])?;
        (found[index], values[index]) = (true, value);
    }
    found.iter().all(|found| *found).then_some(values)
}

/// The values of a list that has exactly `N`.
pub fn take_unnamed<const N: usize>(fields: Value) -> Option<[Value; N]> {
    let Value::List(values) = fields else { return None };
    values.try_into().ok()
}
