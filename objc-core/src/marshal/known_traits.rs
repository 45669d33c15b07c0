//! What has been learnt about types from the declarations that name them.
//!
//! Generic code cannot tell whether a `HashMap<K, V>` is `Clone`, whether its `V` is `Encode`, or whether the `E` of a
//! `Result` can be printed. The macros see the concrete types and can, so they report them here.

use std::any::{Any, TypeId};
use std::path::PathBuf;
use std::sync::Once;
use std::time::{Duration, SystemTime};
use std::{fmt, io};

use super::{Encode, Value};
use crate::error::{Error, type_name};
use crate::hash::{HashMap, Seeded};
use crate::object::{AnyObject, Id};
use crate::sync::Mutex;
use crate::upcalls;

/// Each fact, by its own type.
static FACTS: Mutex<HashMap<TypeId, Box<dyn Any + Send>>> = Mutex::new(HashMap::with_hasher(Seeded));

/// Says whether the fact is new.
fn remember<Fact: Any + Send>(fact: Fact) -> bool {
    FACTS.lock().insert(TypeId::of::<Fact>(), Box::new(fact)).is_none()
}

fn recall<Fact: Any + Copy>() -> Option<Fact> {
    fn known<Fact: Any + Copy>() -> Option<Fact> {
        FACTS.lock().get(&TypeId::of::<Fact>())?.downcast_ref().copied()
    }
    known().or_else(|| {
        learn_the_rest();
        known()
    })
}

/// Has each derived type report itself, and adds those that no declaration need name.
fn learn_the_rest() {
    static USUAL: Once = Once::new();
    macro_rules! remember_all {
        ($($type:ty),*) => {$(remember_encode::<$type>();)*};
    }
    USUAL.call_once(|| {
        remember_all!((), bool, char, i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize, f32, f64);
        remember_all!(String, &'static str, PathBuf, Duration, SystemTime, Value, Id<AnyObject>);
        remember_all!(Vec<u8>, Vec<i32>, Vec<i64>, Vec<u32>, Vec<u64>, Vec<usize>, Vec<f64>, Vec<String>, Vec<Value>);
        remember(Unboxed::<str>(Conversions {
            into_value: |text| Value::String(text.into()),
            from_value: |value| value.convert().map(String::into_boxed_str),
        }));
    });
    // A `+load` that fails is reported to whoever next uses a class.
    _ = upcalls::register_pending_classes();
}

pub(crate) fn remember_clone<T: Clone + 'static>() {
    remember::<fn(&T) -> T>(T::clone);
}

/// A clone, if the type is known to have them.
pub(super) fn try_clone<T: 'static>(value: &T) -> Option<T> {
    recall::<fn(&T) -> T>().map(|clone| clone(value))
}

/// How a `T` becomes a [`Value`], and comes back.
pub struct Conversions<T> {
    /// It loses nothing.
    pub into_value: fn(T) -> Value,
    /// `None` if the value is not a `T`.
    pub from_value: fn(Value) -> Option<T>,
}

/// The conversions of a `Box<T>` as its contents.
struct Unboxed<T: ?Sized>(Conversions<Box<T>>);

impl<T> Copy for Conversions<T> {}
impl<T: ?Sized> Copy for Unboxed<T> {}

impl<T> Clone for Conversions<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Clone for Unboxed<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: 'static> Conversions<T> {
    const WHOLE: Self = Self {
        into_value: Value::opaque,
        from_value: |value| if let Value::Other(opaque) = value { opaque.take(try_clone) } else { None },
    };

    /// Those of `Encode`.
    pub(crate) fn encoded() -> Self
    where
        T: Encode,
    {
        Self { into_value: T::__into_value, from_value: Value::convert }
    }

    /// Those of `Encode` if the type is known to have it. Otherwise the value stays whole.
    pub(crate) fn known() -> Self {
        recall().unwrap_or(Self::WHOLE)
    }
}

impl<T: ?Sized + 'static> Conversions<Box<T>> {
    pub(super) fn of_box() -> Self {
        recall::<Unboxed<T>>().map_or(Self::WHOLE, |unboxed| unboxed.0)
    }
}

pub(crate) fn remember_encode<T: Encode + 'static>() {
    // A type may contain itself.
    if remember(Conversions::<T>::encoded()) {
        remember(Unboxed::<T>(Conversions {
            into_value: |boxed| (*boxed).__into_value(),
            from_value: |value| value.convert().map(Box::new),
        }));
        remember(Unboxed::<[T]>(Conversions {
            into_value: |boxed| boxed.into_vec().__into_value(),
            from_value: |value| Vec::__from_value(value).map(Vec::into_boxed_slice),
        }));
        T::__report_fields();
    }
}

pub(crate) fn remember_error_text<E: 'static>(print: fn(&E) -> String) {
    remember(Printer(print));
}

struct Printer<E>(fn(&E) -> String);

impl<E> Copy for Printer<E> {}

impl<E> Clone for Printer<E> {
    fn clone(&self) -> Self {
        *self
    }
}

/// The text of an error that a method returned, or else the name of its type.
pub(crate) fn describe_error<E: 'static>(error: &E) -> String {
    fn display<T: fmt::Display + 'static>(error: &dyn Any) -> Option<String> {
        error.downcast_ref().map(T::to_string)
    }
    // No macro sees the result of a closure, so the usual errors need no report.
    let usual: [fn(&dyn Any) -> Option<String>; 6] = [
        display::<String>,
        display::<&str>,
        display::<Error>,
        display::<io::Error>,
        display::<Box<dyn std::error::Error>>,
        display::<Box<dyn std::error::Error + Send + Sync>>,
    ];
    let reported = recall::<Printer<E>>().map(|print| print.0(error));
    let text = reported.or_else(|| usual.into_iter().find_map(|print| print(error)));
    text.unwrap_or_else(|| format!("a `{}`", type_name::<E>()))
}
