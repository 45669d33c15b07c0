//! Rust signatures at run time, and the rules for when two agree.

use std::any::TypeId;
use std::ffi::c_void;
use std::fmt::{self, Write};
use std::ptr;

use super::Arguments;
use super::data_frame::DataFrame;
use super::entry::{Entries, interceptor_entries, objc_entries};
use super::frame::{Call, Frame};
use super::values::{self, CallWithValues};
use crate::error::{Error, ErrorKind};
use crate::marshal::boxed::{self, Boxed};
use crate::marshal::passing::Passing;
use crate::marshal::{Encode, Return, TypeInfo, Value};
use crate::selector::{Family, Sel};

pub(super) type Deliver<'a> = &'a mut dyn FnMut(&mut dyn Frame) -> Result<(), Error>;
type Replay = fn(&'static Signature, &mut [Box<dyn Boxed>], Deliver<'_>) -> Result<Box<dyn Boxed>, Error>;

/// The Rust types of a method's arguments and result. `Display` writes them as `fn(u32, &str) -> String`.
///
/// ```
/// use objc_core::Signature;
///
/// let signature = Signature::of::<(u32, f64), bool>();
/// assert_eq!(signature.to_string(), "fn(u32, f64) -> bool");
/// assert!(signature.parameters()[0].is::<u32>());
/// assert!(signature.is_callable_from_c());
/// assert!(!Signature::of::<(&str,), ()>().is_callable_from_c());
/// ```
pub struct Signature {
    parameters: &'static [&'static TypeInfo],
    result: &'static TypeInfo,
    /// Stands for all the types at once, unless one is lent and so needs a closer look.
    identity: TypeId,
    /// The entries of an [`Interceptor`](super::Interceptor) with this signature.
    pub(super) intercept: Entries,
    /// The entries of an Objective-C method with this signature; null if it can have none.
    pub(super) objc: Entries,
    bound_entry: Option<fn() -> *const c_void>,
    replay: Replay,
    pub(super) call_with_values: CallWithValues,
    /// The encoding, where that is all that is known.
    encoding: Option<&'static str>,
}

// SAFETY: the raw pointers are to functions.
unsafe impl Send for Signature {}
// SAFETY: a signature never changes.
unsafe impl Sync for Signature {}

impl Signature {
    /// The signature that takes the tuple `A` and returns `R`.
    #[inline(always)]
    pub const fn of<A: Arguments, R: Return>() -> &'static Self {
        &const {
            let signature = Self {
                intercept: interceptor_entries::<A, R>(),
                identity: if let Some(own) = identity_of::<A, R>() { own } else { NO_IDENTITY },
                replay: replay::<A, R>,
                call_with_values: values::call::<A, R>,
                encoding: None,
                ..Self::of_data(A::TYPES, TypeInfo::of::<R>(), "")
            };
            if signature.is_callable_from_c() {
                Self { objc: objc_entries::<A, R>(), bound_entry: Some(A::bound_entry::<R>), ..signature }
            } else {
                signature
            }
        }
    }

    /// A signature that no Rust code is compiled for, and that therefore has no entries.
    pub(crate) const fn of_data(
        parameters: &'static [&'static TypeInfo],
        result: &'static TypeInfo,
        encoding: &'static str,
    ) -> Self {
        let (none, encoding) = ((ptr::null(), ptr::null()), Some(encoding));
        Self {
            parameters,
            result,
            identity: NO_IDENTITY,
            intercept: none,
            objc: none,
            bound_entry: None,
            replay: replay_data,
            call_with_values: values::call_with_data,
            encoding,
        }
    }

    /// Whether the types are exactly these, outer borrows aside, and none is lent.
    #[inline(always)]
    pub(crate) fn is<A: Arguments, R: Encode>(&self) -> bool {
        const { identity_of::<A, R>() }.is_some_and(|identity| identity == self.identity)
    }

    pub(crate) fn is_only_encoding(&self) -> bool {
        self.encoding.is_some()
    }

    pub(crate) fn bound_entry(&self) -> Option<*const c_void> {
        self.bound_entry.map(|address| address())
    }

    /// The types of the arguments, without the receiver.
    #[inline]
    pub fn parameters(&self) -> &'static [&'static TypeInfo] {
        self.parameters
    }

    /// The type of the result.
    pub fn result(&self) -> &'static TypeInfo {
        self.result
    }

    /// The type encoding that clang would give the method, such as `i24@0:8q16`.
    pub fn type_encoding(&self) -> String {
        if let Some(encoding) = self.encoding {
            return encoding.into();
        }
        let word = size_of::<usize>();
        let (mut arguments, mut offset) = (format!("@0:{word}"), 2 * word);
        for parameter in self.parameters {
            let encoding = parameter.type_encoding();
            _ = write!(arguments, "{encoding}{offset}");
            // C promotes small integers to `int`, and an array decays to a pointer.
            offset += match encoding.as_bytes() {
                [b'c' | b'C' | b's' | b'S'] => size_of::<std::ffi::c_int>(),
                [b'[', ..] => word,
                _ => parameter.size,
            };
        }
        format!("{}{offset}{arguments}", self.result.type_encoding())
    }

    /// Whether C has all these types.
    pub const fn is_callable_from_c(&self) -> bool {
        let mut rest = self.parameters;
        while let [first, others @ ..] = rest
            && first.in_c.is_some()
        {
            rest = others;
        }
        rest.is_empty() && self.result.in_c.is_some()
    }

    /// Whether a sender with this signature can call a method with `method`'s, once its objects have been checked.
    #[inline]
    pub(crate) fn can_call(&self, method: &Self) -> bool {
        self.has_identity_of(method)
            || self.result.travels_like(method.result) && self.all_parameters(method, TypeInfo::travels_like)
            || self.can_call_by_lifetimes(method)
    }

    #[inline]
    fn has_identity_of(&self, other: &Self) -> bool {
        self.identity == other.identity && self.identity != NO_IDENTITY
    }

    /// Whether the types are known to be the very same. Two versions of a plug-in give different classes the same
    /// `TypeId`, so objects go by their classes.
    #[inline]
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        let are_same =
            |own: &TypeInfo, other: &TypeInfo| !own.is_object() || own.includes(other) && other.includes(own);
        self.has_identity_of(other) && are_same(self.result, other.result) && self.all_parameters(other, are_same)
    }

    #[cold]
    fn can_call_by_lifetimes(&self, method: &Self) -> bool {
        let are_objects = |own: &TypeInfo, other: &TypeInfo| own.is_object() && other.is_object();
        (are_objects(self.result, method.result) || self.result.includes_result(method.result))
            && method.all_parameters(self, |taken, sent| are_objects(taken, sent) || taken.includes(sent))
    }

    /// Whether a borrow outlasts the call: in the result, or in an argument that shares its lifetime.
    #[inline]
    pub(crate) fn has_lasting_borrows(&self) -> bool {
        self.identity == NO_IDENTITY
            && (self.result.is_borrowed_result() || self.parameters.iter().any(|parameter| parameter.is_tied()))
    }

    /// What to add to an error that shows this signature and then `other`, where lifetimes keep the two apart.
    pub(crate) fn advice_for(&self, other: &Self) -> String {
        let parameters =
            self.parameters.iter().zip(other.parameters).enumerate().map(|(index, pair)| (Some(index), pair));
        let mut places = parameters.chain([(None, (&self.result, &other.result))]);
        let Some((index, (own, other))) = places.find(|(_, (own, other))| own.differs_in_lifetimes_from(other)) else {
            return String::new();
        };
        let place = index.map_or("the result".into(), |index| format!("argument {index}"));
        let difference = match [own, other].map(|written| written.describe_lifetimes(index.is_none())) {
            [first, second] if first == second => format!("{first} in both, but not in the same way"),
            [first, second] => format!("{first} in the first, and {second} in the second"),
        };
        format!("; their lifetimes must agree, and {place} {difference}")
    }

    /// Whether the sender's types alone show that its object arguments fit.
    pub(crate) fn needs_no_checks_for(&self, method: &Self) -> bool {
        self.is_same(method) || self.can_call(method) && method.all_parameters(self, TypeInfo::includes)
    }

    /// Whether a method with this signature may stand in for one with `other`. Arguments stay as they are, or
    /// borrow for less long, and the result may narrow; a method that makes objects may return any.
    pub(crate) fn can_replace(&self, other: &Self, selector: Sel) -> bool {
        let makes_objects = selector.family() != Family::None && self.result.is_object() && other.result.is_object();
        (makes_objects || other.result.includes_result(self.result))
            && self.all_parameters(other, |own, other| own.includes(other) && (!own.is_object() || other.includes(own)))
    }

    #[inline]
    fn all_parameters(&self, other: &Self, agree: impl Fn(&TypeInfo, &TypeInfo) -> bool) -> bool {
        self.parameters.len() == other.parameters.len()
            && self.parameters.iter().zip(other.parameters).all(|(own, other)| agree(own, other))
    }

    /// Fails unless `selector` has a colon for each parameter.
    pub(crate) fn require_arity_of(&self, selector: Sel) -> Result<(), Error> {
        let (colons, parameters) = (selector.argument_count(), self.parameters.len());
        if colons == parameters {
            return Ok(());
        }
        let message =
            format!("the selector takes {colons} argument(s), one per colon, but `{self}` takes {parameters}");
        Err(Error::new(ErrorKind::TypeMismatch, message))
    }

    /// Makes a frame of this signature from `arguments`, has it delivered, and returns its result.
    pub(crate) fn replay(
        &'static self,
        arguments: &mut [Box<dyn Boxed>],
        deliver: Deliver<'_>,
    ) -> Result<Box<dyn Boxed>, Error> {
        (self.replay)(self, arguments, deliver)
    }
}

/// Every other identity is that of a pair.
const NO_IDENTITY: TypeId = TypeId::of::<()>();

const fn identity_of<A: Arguments, R: Encode>() -> Option<TypeId> {
    let mut rest = A::TYPES;
    while let [first, others @ ..] = rest
        && !first.is_lent()
    {
        rest = others;
    }
    if rest.is_empty() && R::Passing::LENT.is_none() {
        Some(TypeId::of::<(A::Static, <R::Passing as Passing<R>>::Static)>())
    } else {
        None
    }
}

fn replay<A: Arguments, R: Return>(
    _: &Signature,
    boxed: &mut [Box<dyn Boxed>],
    deliver: Deliver<'_>,
) -> Result<Box<dyn Boxed>, Error> {
    let result = TypeInfo::of::<R>();
    require_copyable(result)?;
    // SAFETY: `boxed` stays borrowed until the frame is gone.
    let mut frame = Call::<A, R>::new(unsafe { A::from_boxed(boxed) }.map_err(argument_is_gone)?);
    deliver(&mut frame)?;
    if result.is_borrowed_result() {
        // Such a message is never forwarded, so it borrows from a receiver that the caller still has.
        return frame.result_value().and_then(boxed::hold_value::<Value>).ok_or_else(|| cannot_copy(result));
    }
    // SAFETY: this result borrows nothing.
    Ok(unsafe { boxed::hold(frame.into_result()) })
}

/// Fails for a borrowed result that could not outlast its call.
#[inline(always)]
pub(super) fn require_copyable(result: &TypeInfo) -> Result<(), Error> {
    if result.is_borrowed_result() && !result.can_copy_referent() { Err(cannot_copy(result)) } else { Ok(()) }
}

fn cannot_copy(result: &TypeInfo) -> Error {
    Error::new(ErrorKind::NoValue, format!("the result, a `{result}`, borrows and cannot be copied"))
}

fn replay_data(
    signature: &'static Signature,
    boxed: &mut [Box<dyn Boxed>],
    deliver: Deliver<'_>,
) -> Result<Box<dyn Boxed>, Error> {
    let mut frame = DataFrame::new(signature, boxed)?;
    deliver(&mut frame)?;
    Ok(frame.result.expect("a delivered frame has a result"))
}

fn argument_is_gone(index: usize) -> Error {
    let message = format!("argument {index} is gone: it cannot be copied, and was moved or only borrowed");
    Error::new(ErrorKind::NoValue, message)
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters: Vec<_> = self.parameters.iter().map(ToString::to_string).collect();
        write!(f, "fn({})", parameters.join(", "))?;
        if self.result.is::<()>() { Ok(()) } else { write!(f, " -> {}", self.result) }
    }
}

impl fmt::Debug for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
