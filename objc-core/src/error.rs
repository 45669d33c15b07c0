//! The crate's one error type.

use std::fmt;
use std::panic::{Location, RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

/// Why the runtime refused something. The message names the class, the selector and both sides of a mismatch.
///
/// Match on its [`kind`](Self::kind): the wording of a message may change in any release.
///
/// ```
/// use objc_core::{ErrorKind, prelude::*};
///
/// let error = Class::named("NSObjet").unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::NotFound);
/// assert_eq!(error.to_string(), "there is no class named `NSObjet`; did you mean `NSObject`?");
/// ```
#[derive(Clone)]
pub struct Error(Box<Details>);

/// What [`try_msg_send!`](crate::try_msg_send) fails with: [`Error`], under a name that the prelude can export
/// beside `std::error::Error`.
pub type SendError = Error;

/// The cause of an [`Error`], for code that handles some causes itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Nothing answered a message.
    UnrecognizedSelector,
    /// No class, protocol, method, ivar or key has that name.
    NotFound,
    /// The name, method or tag is taken, or two declarations claim it.
    Conflict,
    /// Two Rust types, classes or argument counts disagree.
    TypeMismatch,
    /// There is no value to give: the receiver was nil, a forward set no result, or the value has moved.
    NoValue,
    /// Something bound to one thread would be reachable from another: the call needs its `_shared` form, or its plain
    /// one.
    ThreadConfined,
    /// The method may not be sent, defined or changed from safe code.
    UnsafeMethod,
    /// This class, object or key does not allow the operation.
    Unsupported,
    /// Initialisers wait for each other, or forwarding does not end.
    Cycle,
    /// A name is empty or holds a character that it may not.
    InvalidName,
    /// A type encoding is malformed.
    InvalidEncoding,
    /// A setter reached by key, a method reached by [`invoke`](crate::AnyObject::invoke), or an untyped one returned an
    /// `Err`.
    MethodFailed,
    /// A property's validator refused a value.
    InvalidValue,
    /// An index is past the end of a list, or a sum is too large.
    OutOfBounds,
    /// An archive is malformed, is of a later version, or names a class that is not allowed.
    InvalidArchive,
    /// A file is missing, is no plug-in, or is one that does not fit this program.
    InvalidPlugin,
    /// An object, class or plug-in belongs to another copy of the runtime.
    OtherRuntime,
}

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    position: Option<usize>,
    location: Option<&'static Location<'static>>,
    suggestion: Option<Arc<dyn Fn() -> Option<String> + Send + Sync>>,
    /// Shown where there is nothing to suggest.
    hint: &'static str,
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.into(),
            position: None,
            location: None,
            suggestion: None,
            hint: "",
        }))
    }

    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Where the failed send is written.
    pub fn location(&self) -> Option<&'static Location<'static>> {
        self.0.location
    }

    /// The byte offset of the fault in a type encoding.
    pub fn position(&self) -> Option<usize> {
        self.0.position
    }

    pub(crate) fn at_position(mut self, position: usize) -> Self {
        self.0.position = Some(position);
        self
    }

    pub(crate) fn sent_from(mut self, location: &'static Location<'static>) -> Self {
        self.0.location = Some(location);
        self
    }

    /// Puts what was being attempted in front of the cause.
    pub(crate) fn during(mut self, attempt: impl fmt::Display) -> Self {
        let attempt = format!("{attempt}: ");
        // A message that passes through a hook is attempted twice.
        if !(attempt.starts_with(['-', '+']) && self.0.message.starts_with(&attempt)) {
            self.0.message.insert_str(0, &attempt);
        }
        self
    }

    /// For a name that a declaration should have brought.
    pub(crate) fn hinting_at_unlinked_crates(mut self) -> Self {
        self.0.hint = "; if another crate declares it, write `use that_crate as _;`, since a crate that nothing names is not linked";
        self
    }

    /// Offers the candidate nearest to `name`. The search waits until the error is shown, so that a lookup used as
    /// a test stays cheap.
    pub(crate) fn suggesting<S: AsRef<str>>(
        mut self,
        name: &str,
        candidates: impl Fn() -> Vec<S> + Send + Sync + 'static,
    ) -> Self {
        if name.len() <= MAX_CORRECTED_NAME {
            let name = name.to_owned();
            self.0.suggestion = Some(Arc::new(move || nearest(&name, &candidates())));
        }
        self
    }

    #[cold]
    #[inline(never)]
    #[track_caller]
    pub(crate) fn raise(self) -> ! {
        panic!("{self}")
    }
}

const MAX_CORRECTED_NAME: usize = 256;

fn nearest(name: &str, candidates: &[impl AsRef<str>]) -> Option<String> {
    let (folded, tolerance) = (name.to_lowercase(), name.len().div_ceil(3));
    candidates
        .iter()
        .map(AsRef::as_ref)
        .filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= tolerance)
        .map(|candidate| (strsim::osa_distance(&folded, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= tolerance)
        .min()
        .map(|(_, candidate)| candidate.to_owned())
}

/// `unwrap` for calls that have no `Result` to return: the panic is the error's message, at the caller's line.
pub trait OrRaise<T> {
    /// The value, or else a panic with the error.
    fn or_raise(self) -> T;
}

impl<T> OrRaise<T> for Result<T, Error> {
    #[inline(always)]
    #[track_caller]
    fn or_raise(self) -> T {
        match self {
            Ok(value) => value,
            Err(error) => error.raise(),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)?;
        match self.0.suggestion.as_ref().and_then(|search| search()) {
            Some(suggestion) => write!(f, "; did you mean `{suggestion}`?")?,
            None => f.write_str(self.0.hint)?,
        }
        self.0.location.map_or(Ok(()), |location| write!(f, " (sent at {location})"))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.0.kind)
    }
}

impl std::error::Error for Error {}
impl UnwindSafe for Error {}
impl RefUnwindSafe for Error {}

/// A Rust type's name as its user would write it. A user's own types keep their paths, which tell look-alikes apart.
pub(crate) fn type_name<T: ?Sized>() -> String {
    without_library_paths(std::any::type_name::<T>())
}

fn without_library_paths(name: &str) -> String {
    let is_library = |path: &str| ["core::", "alloc::", "std::", "objc_core::"].iter().any(|c| path.starts_with(c));
    name.split_inclusive(|c: char| !(c.is_alphanumeric() || c == '_' || c == ':'))
        .map(|path| path.rsplit_once("::").filter(|_| is_library(path)).map_or(path, |(_, last)| last))
        .collect::<String>()
        .replace("&'_ ", "&")
}
