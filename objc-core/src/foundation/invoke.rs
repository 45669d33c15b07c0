//! Dynamic invocation: sending a message whose name and arguments are data.

use super::invocation::hold_arguments;
use super::names::{overrides, selector_for};
use super::{NSInvocation, NSNumber, NSString, forwarding};
use crate::dispatch::forward::unrecognized;
use crate::error::{Error, ErrorKind};
use crate::marshal::{Boxed, Value};
use crate::method::{Frame, MessageName, Signature};
use crate::object::{AnyObject, Id};
use crate::sel;
use crate::selector::Sel;

impl AnyObject {
    /// Sends the message named `selector`, converting each value to the type that the method takes: what a scripting
    /// language or RPC layer needs.
    ///
    /// An unknown name is not kept, unless the class has a resolver or forwards, and so must be given it as a selector.
    ///
    /// ```
    /// use objc_core::{Value, prelude::*};
    ///
    /// let joined = NSString::from_str("foot").invoke("stringByAppendingString:", &["ball".into()])?;
    /// assert_eq!(joined.into_rust::<String>()?, "football");
    /// # Ok::<(), objc_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// As any send; also if an argument is missing, spare, or does not convert, or the method returns an `Err`. The
    /// error has no [`location`](Error::location): it is for whoever wrote the data, to whom a line of Rust says
    /// nothing.
    pub fn invoke(&self, selector: &str, arguments: &[Value]) -> Result<Value, Error> {
        if let Some(selector) = selector_for(self.isa(), selector)? {
            return invoke(self, selector, arguments);
        }
        for step in
            [sel!(forwardingTargetForSelector:), sel!(methodSignatureForSelector:), sel!(doesNotRecognizeSelector:)]
        {
            if overrides(self.isa(), step)? {
                return invoke(self, Sel::register(selector), arguments);
            }
        }
        Err(unrecognized(self, selector))
    }
}

pub(crate) fn invoke(receiver: &AnyObject, selector: Sel, arguments: &[Value]) -> Result<Value, Error> {
    let (signature, name) = (forwarding::signature_for(receiver, selector)?, MessageName::of(receiver, selector));
    let invocation =
        NSInvocation::with_arguments(selector, signature, arguments).map_err(|error| error.during(name))?;
    invocation.invoke(receiver)?;
    let unreadable = || unreadable(name, signature);
    let result = invocation.take_result().ok_or_else(unreadable)?;
    require_success(&*result).map_err(|error| error.during(name))?;
    result.into_value().ok_or_else(unreadable)
}

/// Makes a frame of `signature` from values, has it delivered, and gives its result as a value.
pub(super) fn call_with_values(
    name: MessageName,
    signature: &'static Signature,
    arguments: impl IntoIterator<Item = Value>,
    deliver: &mut dyn FnMut(&mut dyn Frame) -> Result<(), Error>,
) -> Result<Value, Error> {
    let mut arguments =
        hold_arguments(signature, arguments.into_iter().collect()).map_err(|error| error.during(name))?;
    signature.replay(&mut arguments, deliver)?.into_value().ok_or_else(|| unreadable(name, signature))
}

fn unreadable(name: MessageName, signature: &Signature) -> Error {
    Error::new(ErrorKind::NoValue, format!("{name}: the `{}` returned cannot be copied", signature.result()))
}

/// Fails if a method's result is an `Err`.
pub(super) fn require_success(result: &dyn Boxed) -> Result<(), Error> {
    result.error_text().map_or(Ok(()), |text| Err(Error::new(ErrorKind::MethodFailed, text)))
}

/// `performSelector:` and its kin. A string or number comes back as an object.
pub(super) fn perform(
    receiver: &AnyObject,
    selector: Sel,
    objects: &[Option<Id<AnyObject>>],
) -> Result<Option<Id<AnyObject>>, Error> {
    let arguments: Vec<_> = objects.iter().cloned().map(Value::new).collect();
    invoke(receiver, selector, &arguments)?
        .into_rust()
        .map_err(|error| error.during(MessageName::of(receiver, selector)))
}

/// A string or number as its object, or such an object as its value.
pub(crate) fn bridge(value: Value) -> Option<Value> {
    match value {
        Value::Bool(flag) => Some(NSNumber::from_bool(flag).into()),
        Value::Int(integer) => integer
            .try_into()
            .map(NSNumber::from_i64)
            .or_else(|_| integer.try_into().map(NSNumber::from_u64))
            .ok()
            .map(Value::from),
        Value::Float(float) => Some(NSNumber::from_f64(float).into()),
        Value::String(text) => Some(Id::<NSString>::from(text).into()),
        Value::Object(object) => match object.downcast_ref::<NSString>() {
            Some(string) => Some(string.with_str(|text| text.into())),
            None => object.downcast_ref().map(NSNumber::to_value),
        },
        _ => None,
    }
}
