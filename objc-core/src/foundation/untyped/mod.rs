//! Methods and hooks whose types are only known at run time: closures over values, as a scripting language has.

mod confined;
mod hook;
mod method;

use std::fmt::Display;

use crate::error::{Error, ErrorKind};
use crate::marshal::Value;
use crate::method::{Frame, MessageName, Signature};

/// Fails, naming the argument, unless values can stand for all that a call passes.
fn require_values(signature: &Signature) -> Result<(), Error> {
    let unfit = signature.parameters().iter().enumerate().find(|(_, parameter)| !parameter.suits_values(false));
    let (place, own) = match unfit {
        Some((index, parameter)) => (format!("argument {index}"), *parameter),
        None if signature.result().suits_values(true) => return Ok(()),
        None => ("the result".into(), signature.result()),
    };
    Err(Error::new(ErrorKind::Unsupported, format!("{place}, a `{own}`, borrows, so no `Value` can stand for it")))
}

/// Gives the frame's arguments to `body`, and its result to the frame once that has been checked against the method's
/// `signature` and the sender's.
fn run_with_values(
    frame: &mut dyn Frame,
    name: MessageName,
    signature: &Signature,
    body: impl FnOnce(Vec<Value>) -> Result<Value, Error>,
) -> Result<(), Error> {
    // SAFETY: each argument is turned into a value or dropped here, before anything else can use the frame.
    let boxed = unsafe { frame.hold_arguments() };
    let arguments = boxed.into_iter().enumerate().map(|(index, boxed)| {
        boxed.into_value().ok_or_else(|| Error::new(ErrorKind::NoValue, format!("argument {index} cannot be copied")))
    });
    let outcome = arguments.collect::<Result<_, _>>().and_then(body).and_then(|result| {
        // A script's function gives its last expression, whether or not anyone wants it.
        let result = if signature.result().is::<()>() { Value::Nil } else { result };
        let wrong = |error: Error| error.during("the result");
        let result = signature.result().hold(result).map_err(wrong)?;
        let mut result = match frame.signature().result() {
            sent if sent.is_object() => sent.hold(result.into_value().unwrap_or_default()).map_err(wrong)?,
            _ => result,
        };
        let unfit = || Error::new(ErrorKind::NoValue, "the result cannot be given as the type that the sender wrote");
        frame.set_result(&mut *result).then_some(()).ok_or_else(unfit)
    });
    outcome.map_err(|error| error.during(name))
}

/// An error of the runtime's own keeps its kind.
fn failure<E: Display + 'static>(error: E) -> Error {
    let own = (&error as &dyn std::any::Any).downcast_ref::<Error>().cloned();
    own.unwrap_or_else(|| Error::new(ErrorKind::MethodFailed, error.to_string()))
}
