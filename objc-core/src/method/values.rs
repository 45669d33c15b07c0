//! Calls whose arguments and result are values. Nothing is boxed on the way.

use super::signature::{Deliver, require_copyable};
use super::{Arguments, Call, MessageName, Signature};
use crate::error::{Error, ErrorKind};
use crate::marshal::passing::Passing;
use crate::marshal::{Encode, Return, TypeInfo, Value};

/// One value for each parameter.
pub enum Values<'a> {
    Copied(&'a [Value]),
    Moved(&'a mut [Value]),
}

impl Values<'_> {
    #[inline(always)]
    fn as_slice(&self) -> &[Value] {
        match self {
            Self::Copied(values) => values,
            Self::Moved(values) => values,
        }
    }

    fn take(&mut self, index: usize) -> Value {
        match self {
            Self::Copied(values) => values[index].clone(),
            Self::Moved(values) => std::mem::take(&mut values[index]),
        }
    }

    /// Converts one to the owned form of `T`.
    #[inline(always)]
    pub(super) fn own<T: Encode>(&mut self, index: usize) -> Result<<T::Passing as Passing<T>>::Owned, (usize, Error)> {
        match self.as_slice()[index].as_number() {
            Some(number) => Ok(number),
            None => TypeInfo::own::<T>(self.take(index)).map_err(|error| (index, error)),
        }
    }
}

/// A call that is yet to be given its types.
pub(crate) struct ValueCall<'a> {
    pub(crate) values: Values<'a>,
    /// Takes the frame to the method.
    pub(crate) deliver: Deliver<'a>,
    /// Whether a method's `Err` is an error of the call, or a value like any other.
    pub(crate) must_succeed: bool,
    /// What an error about an argument or the result is said to be about. Without it, the caller says.
    pub(crate) name: Option<MessageName>,
}

pub(super) type CallWithValues = fn(&'static Signature, &mut ValueCall<'_>) -> Result<Value, Error>;

impl ValueCall<'_> {
    /// Makes a frame of `signature`, has it delivered, and gives its result.
    #[inline(always)]
    pub(crate) fn send_as(&mut self, signature: &'static Signature) -> Result<Value, Error> {
        signature.require_argument_count(self.values.as_slice().len()).map_err(|error| self.explain(error))?;
        (signature.call_with_values)(signature, self)
    }

    #[cold]
    fn explain(&self, error: Error) -> Error {
        let Some(name) = self.name else { return error };
        error.during(name)
    }

    #[cold]
    fn explain_argument(&self, (index, error): (usize, Error)) -> Error {
        let Some(name) = self.name else { return error };
        error.during(format_args!("{name}: argument {index}"))
    }

    #[cold]
    fn uncopyable(&self, result: &TypeInfo) -> Error {
        self.explain(Error::new(ErrorKind::NoValue, format!("the `{result}` returned cannot be copied")))
    }
}

impl Signature {
    #[inline]
    pub(crate) fn require_argument_count(&self, given: usize) -> Result<(), Error> {
        let wanted = self.parameters().len();
        let message = move || format!("`{self}` takes {wanted} argument(s), but was given {given}");
        if wanted == given { Ok(()) } else { Err(Error::new(ErrorKind::TypeMismatch, message())) }
    }
}

pub(super) fn call<A: Arguments, R: Return>(_: &'static Signature, call: &mut ValueCall<'_>) -> Result<Value, Error> {
    let mut owned = A::own_values(&mut call.values).map_err(|unfit| call.explain_argument(unfit))?;
    require_copyable(TypeInfo::of::<R>())?;
    // SAFETY: `owned` stays borrowed until the frame and its result are gone.
    let mut frame = Call::<A, R>::new(unsafe { A::from_owned(&mut owned) }.expect("each argument is there"));
    (call.deliver)(&mut frame)?;
    match R::Passing::keep(frame.into_result()) {
        Ok(result) => match call.must_succeed.then(|| result.__error_text()).flatten() {
            Some(text) => Err(call.explain(Error::new(ErrorKind::MethodFailed, text))),
            None => Ok(result.__into_value()),
        },
        Err(borrowed) => R::Passing::copy_value(&borrowed).ok_or_else(|| call.uncopyable(TypeInfo::of::<R>())),
    }
}

/// The same for a signature that no Rust code is compiled for.
pub(super) fn call_with_data(signature: &'static Signature, call: &mut ValueCall<'_>) -> Result<Value, Error> {
    let hold = |(index, own): (usize, &&TypeInfo)| {
        own.hold(call.values.take(index)).map_err(|error| call.explain_argument((index, error)))
    };
    let mut arguments = signature.parameters().iter().enumerate().map(hold).collect::<Result<Vec<_>, _>>()?;
    signature.replay(&mut arguments, call.deliver)?.into_value().ok_or_else(|| call.uncopyable(signature.result()))
}
