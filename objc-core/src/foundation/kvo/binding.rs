//! Describing a binding between two key paths, and starting it.

use std::fmt;

use super::observation::Handle;
use super::observe::shared_guard;
use super::tie::{Side, Tie};
use crate::error::{Error, ErrorKind};
use crate::foundation::kvc::coding::require_settable;
use crate::foundation::kvc::known_keys::types_along;
use crate::foundation::kvc::operators::{Operation, Operator};
use crate::foundation::names::overrides;
use crate::foundation::{Caller, require_valid_path};
use crate::hooks::{Guard, SharedGuard};
use crate::marshal::{Encode, TypeInfo, Value};
use crate::object::{AnyObject, Id, ObjectType};
use crate::sel;

/// What a transform makes of a value: `None` to leave the other side as it is.
pub(super) type Transformed = Result<Option<Value>, Error>;

type Unchanged = fn(Value) -> Transformed;

/// A binding that has yet to start, from [`AnyObject::bind`].
#[must_use = "a binding does nothing until it is started"]
pub struct Binding<Forward = Unchanged, Back = Unchanged, OnError = fn(Error)> {
    ends: Ends,
    forward: Forward,
    back: Back,
    on_error: Option<OnError>,
}

#[derive(Debug)]
struct Ends {
    source: End,
    target: End,
    is_two_way: bool,
}

struct End {
    object: Id<AnyObject>,
    path: String,
    /// What the transform of its values takes, if there is one.
    transformed_as: Option<&'static TypeInfo>,
}

impl AnyObject {
    /// Describes a binding that keeps this object's `key` equal to `source_key` of `source`. Either may be a path.
    ///
    /// ```
    /// # use objc_core::prelude::*;
    /// # use std::cell::Cell;
    /// #[objc_class]
    /// #[derive(Default)]
    /// struct Dial {
    ///     #[objc_property]
    ///     reading: Cell<f64>,
    /// }
    ///
    /// let (celsius, fahrenheit) = (Dial::new(), Dial::new());
    /// let _guard = fahrenheit
    ///     .bind(Dial::READING, &celsius, Dial::READING)
    ///     .map(|degrees: f64| degrees * 9.0 / 5.0 + 32.0)
    ///     .map_back(|degrees: f64| (degrees - 32.0) * 5.0 / 9.0)
    ///     .start()?;
    /// assert_eq!(fahrenheit.reading(), 32.0);
    /// fahrenheit.set_reading(212.0);
    /// assert_eq!(celsius.reading(), 100.0);
    /// # Ok::<(), objc_core::Error>(())
    /// ```
    pub fn bind(&self, key: impl AsRef<str>, source: &Self, source_key: impl AsRef<str>) -> Binding {
        let end = |object: &Self, path: &str| End { object: object.retain(), path: path.into(), transformed_as: None };
        let ends =
            Ends { source: end(source, source_key.as_ref()), target: end(self, key.as_ref()), is_two_way: false };
        Binding { ends, forward: |value| Ok(Some(value)), back: |value| Ok(Some(value)), on_error: None }
    }
}

fn transform<S: Encode + 'static, T: Encode + 'static>(
    typed: impl Fn(S) -> Option<T>,
) -> impl Fn(Value) -> Transformed {
    move |value| Ok(typed(value.into_rust()?).map(Value::new))
}

impl<Forward, Back, OnError> Binding<Forward, Back, OnError> {
    /// Also sets the source when the target changes. If one side refuses or coerces a value, the other takes what that
    /// side then has.
    pub fn both_ways(mut self) -> Self {
        self.ends.is_two_way = true;
        self
    }

    /// Transforms each value on its way to the target.
    pub fn map<S: Encode + 'static, T: Encode + 'static>(
        self,
        forward: impl Fn(S) -> T,
    ) -> Binding<impl Fn(Value) -> Transformed, Back, OnError> {
        self.filter_map(move |value| Some(forward(value)))
    }

    /// The same, where `None` leaves the target as it is.
    pub fn filter_map<S: Encode + 'static, T: Encode + 'static>(
        self,
        forward: impl Fn(S) -> Option<T>,
    ) -> Binding<impl Fn(Value) -> Transformed, Back, OnError> {
        let Self { mut ends, back, on_error, .. } = self;
        ends.source.transformed_as = Some(TypeInfo::of::<S>());
        Binding { ends, forward: transform(forward), back, on_error }
    }

    /// Binds [both ways](Self::both_ways), and transforms each value on its way to the source.
    pub fn map_back<T: Encode + 'static, S: Encode + 'static>(
        self,
        back: impl Fn(T) -> S,
    ) -> Binding<Forward, impl Fn(Value) -> Transformed, OnError> {
        self.filter_map_back(move |value| Some(back(value)))
    }

    /// The same, where `None` leaves the source as it is, as for text that is not a number yet.
    pub fn filter_map_back<T: Encode + 'static, S: Encode + 'static>(
        self,
        back: impl Fn(T) -> Option<S>,
    ) -> Binding<Forward, impl Fn(Value) -> Transformed, OnError> {
        let Self { mut ends, forward, on_error, .. } = self.both_ways();
        ends.target.transformed_as = Some(TypeInfo::of::<T>());
        Binding { ends, forward, back: transform(back), on_error }
    }

    /// Hears of each value that is refused, or does not convert, once the binding has started.
    pub fn on_error<E: Fn(Error)>(self, on_error: E) -> Binding<Forward, Back, E> {
        Binding { ends: self.ends, forward: self.forward, back: self.back, on_error: Some(on_error) }
    }
}

impl<Forward, Back, OnError> Binding<Forward, Back, OnError>
where
    Forward: Fn(Value) -> Transformed + 'static,
    Back: Fn(Value) -> Transformed + 'static,
    OnError: Fn(Error) + 'static,
{
    /// Sets the target now and after each change, until the guard is dropped or either object dies. It keeps neither
    /// alive. Values are set by key, so validators have their say.
    ///
    /// # Errors
    /// If a side cannot be observed or set, the first value is refused, or a side can be nil and the other cannot take
    /// that. Also if an object is thread-safe, which takes [`start_shared`](Self::start_shared).
    ///
    /// # Panics
    /// Without [`on_error`](Self::on_error), a one-way binding panics in the setter that brings a value which does not
    /// convert to the target's type.
    pub fn start(self) -> Result<Guard, Error> {
        let confined = |end: &End| end.object.require_confined("start");
        confined(&self.ends.source).and_then(|()| confined(&self.ends.target)).map_err(self.ends.cannot())?;
        // SAFETY: both objects are confined to this thread.
        unsafe { self.tie() }.map(Handle::into_guard)
    }

    /// [`start`](Self::start) for two thread-safe objects. When setters race, both sides end on the last value.
    ///
    /// # Errors
    /// As there, with the two threadings exchanged.
    pub fn start_shared(self) -> Result<SharedGuard, Error>
    where
        (Forward, Back, OnError): Send + Sync,
    {
        let shared = |end: &End| end.object.require_shared("start").map(drop);
        shared(&self.ends.source).and_then(|()| shared(&self.ends.target)).map_err(self.ends.cannot())?;
        // SAFETY: both objects are thread-safe, and the closures are `Send + Sync`.
        unsafe { self.tie().map(|handle| shared_guard(handle)) }
    }

    /// # Safety
    /// Both objects are confined; or both are thread-safe, and the closures are `Send + Sync`.
    unsafe fn tie(self) -> Result<Handle, Error> {
        let (attempt, Self { ends, forward, back, on_error }) = (self.ends.cannot(), self);
        let Ends { source, target, is_two_way } = &ends;
        source.check_for(target).map_err(&attempt)?;
        is_two_way.then(|| target.check_for(source)).transpose().map_err(&attempt)?;
        let sides = [Side::new(&source.object, &source.path, forward), Side::new(&target.object, &target.path, back)];
        let on_error = on_error.map(|on_error| Box::new(on_error) as _);
        // SAFETY: the objects have one threading, which the closures suit.
        unsafe { Tie::start(sides, [&source.object, &target.object], *is_two_way, on_error) }.map_err(attempt)
    }
}

impl Ends {
    fn cannot(&self) -> impl Fn(Error) -> Error + use<> {
        let attempt = format!("cannot bind {:?} to {:?}", self.target, self.source);
        move |error| error.during(&attempt)
    }
}

impl End {
    /// Refuses now what would otherwise fail only at some later change.
    fn check_for(&self, other: &Self) -> Result<(), Error> {
        require_valid_path(&self.path).and_then(|()| require_valid_path(&other.path))?;
        require_settable(&other.object, &other.path)?;
        let can_be_nil = match Operation::of(&self.path) {
            Some(operation) => !matches!(operation.operator, Operator::Count | Operator::Sum),
            None => {
                let types = types_along(Caller::RUST, &self.object, &self.path).unwrap_or_default();
                let outer = types.split_inclusive(|own| own.member_type().is_some()).next().unwrap_or_default();
                outer.iter().any(|own| !own.is::<Value>() && own.hold(Value::Nil).is_ok())
            }
        };
        let types = types_along(Caller::RUST, &other.object, &other.path).unwrap_or_default();
        let takes_nil = overrides(other.object.isa(), sel!(setNilValueForKey:))?;
        let own_type = types.get(other.path.split('.').count() - 1).copied().filter(|_| !takes_nil);
        match self.transformed_as.or(own_type) {
            Some(wanted) if can_be_nil && wanted.hold(Value::Nil).is_err() => {
                let message =
                    format!("`{}` can be nil, which no `{wanted}` is; transform it from an `Option`", self.path);
                Err(Error::new(ErrorKind::TypeMismatch, message))
            }
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` of {}", self.path, self.object.isa().describe_instance())
    }
}

impl<Forward, Back, OnError> fmt::Debug for Binding<Forward, Back, OnError> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Binding").field(&self.ends).finish()
    }
}
