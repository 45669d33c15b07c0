//! Dynamic invocation: sending a message whose name and arguments are data.

use super::names::{overrides, selector_for};
use super::{NSNumber, NSString, forwarding};
use crate::dispatch::forward::{call_found, resend, unrecognized};
use crate::error::{Error, ErrorKind};
use crate::marshal::{Boxed, Value};
use crate::method::{Frame, MessageName, Signature, ValueCall, Values};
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
        self.invoke_unknown(selector, arguments)
    }

    #[cold]
    fn invoke_unknown(&self, selector: &str, arguments: &[Value]) -> Result<Value, Error> {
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

#[inline(always)]
pub(crate) fn invoke(receiver: &AnyObject, selector: Sel, arguments: &[Value]) -> Result<Value, Error> {
    let method = receiver.lookup(selector)?;
    let signature = method.map_or_else(|| forwarding::signature_for(receiver, selector), |own| Ok(own.signature()))?;
    let deliver = &mut move |frame: &mut dyn Frame| match method {
        Some(method) => call_found(frame, method, receiver, selector),
        None => resend(frame, receiver, selector),
    };
    let name = Some(MessageName::of(receiver, selector));
    ValueCall { values: Values::Copied(arguments), deliver, must_succeed: true, name }.send_as(signature)
}

/// Makes a frame of `signature` from values, has it delivered, and gives its result as a value, also if it is an `Err`.
pub(super) fn call_with_values(
    name: MessageName,
    signature: &'static Signature,
    mut arguments: Vec<Value>,
    deliver: &mut dyn FnMut(&mut dyn Frame) -> Result<(), Error>,
) -> Result<Value, Error> {
    ValueCall { values: Values::Moved(&mut arguments), deliver, must_succeed: false, name: Some(name) }
        .send_as(signature)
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
