//! What has been learnt about types from the methods that name them.
//!
//! Generic code cannot tell whether a `HashMap<K, V>` is `Clone`, or whether the `E` of a `Result` can be printed. The
//! macros see the concrete types and can, so a class reports them here as it is built.

use std::any::{Any, TypeId};
use std::{fmt, io};

use crate::error::{Error, type_name};
use crate::hash::{HashMap, Seeded};
use crate::sync::Mutex;

type Cloner = fn(&dyn Any) -> Option<Box<dyn Any>>;
type Printer = fn(&dyn Any) -> Option<String>;

static CLONERS: Mutex<HashMap<TypeId, Cloner>> = Mutex::new(HashMap::with_hasher(Seeded));
static PRINTERS: Mutex<HashMap<TypeId, Printer>> = Mutex::new(HashMap::with_hasher(Seeded));

pub(crate) fn remember_clone<T: Clone + 'static>() {
    CLONERS.lock().insert(TypeId::of::<T>(), |value| Some(Box::new(value.downcast_ref::<T>()?.clone())));
}

/// `print` is given a `T`.
pub(crate) fn remember_error_text<T: 'static>(print: Printer) {
    PRINTERS.lock().insert(TypeId::of::<T>(), print);
}

/// A clone, if the type is known to have them.
pub(super) fn try_clone<T: 'static>(value: &T) -> Option<T> {
    let clone = *CLONERS.lock().get(&TypeId::of::<T>())?;
    Some(*clone(value)?.downcast().ok()?)
}

/// The text of an error that a method returned, or else the name of its type.
pub(crate) fn describe_error<E: 'static>(error: &E) -> String {
    fn display<T: fmt::Display + 'static>(error: &dyn Any) -> Option<String> {
        error.downcast_ref().map(T::to_string)
    }
    // No macro sees the result of a closure, so the usual errors need no report.
    let usual: [Printer; 6] = [
        display::<String>,
        display::<&str>,
        display::<Error>,
        display::<io::Error>,
        display::<Box<dyn std::error::Error>>,
        display::<Box<dyn std::error::Error + Send + Sync>>,
    ];
    let reported = PRINTERS.lock().get(&TypeId::of::<E>()).copied();
    let text = reported.into_iter().chain(usual).find_map(|print| print(error));
    text.unwrap_or_else(|| format!("a `{}`", type_name::<E>()))
}
