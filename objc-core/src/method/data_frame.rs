//! Messages that C made, whose types no Rust code knows.

use std::mem;

use super::{Frame, Implementation, MessageName, Signature};
use crate::error::{Error, ErrorKind};
use crate::marshal::{Boxed, CValue, TypeInfo, Value};
use crate::object::AnyObject;
use crate::selector::Sel;

/// A message whose signature is [`Signature::of_data`]. It reaches a method by being converted to that method's types.
pub(super) struct DataFrame {
    signature: &'static Signature,
    arguments: Vec<Box<dyn Boxed>>,
    pub(super) result: Option<Box<dyn Boxed>>,
}

impl DataFrame {
    pub(super) fn new(signature: &'static Signature, arguments: &mut [Box<dyn Boxed>]) -> Result<Self, Error> {
        Ok(Self { signature, arguments: convert_all(arguments, signature, signature)?, result: None })
    }
}

fn convert_all(boxed: &mut [Box<dyn Boxed>], from: &Signature, to: &Signature) -> Result<Vec<Box<dyn Boxed>>, Error> {
    let types = from.parameters().iter().zip(to.parameters());
    boxed.iter_mut().zip(types).map(|(boxed, (from, to))| copy(&mut **boxed, from, to)).collect()
}

fn copy(boxed: &mut dyn Boxed, from: &TypeInfo, to: &TypeInfo) -> Result<Box<dyn Boxed>, Error> {
    match boxed.value().filter(|_| from.is::<CValue>() && to.is::<CValue>()) {
        Some(value) => to.hold(value),
        None => to.convert(boxed, from),
    }
}

impl Frame for DataFrame {
    fn signature(&self) -> &'static Signature {
        self.signature
    }

    fn call(&mut self, method: &Implementation, receiver: &AnyObject, selector: Sel) -> Result<(), Error> {
        let (own, theirs, name) = (self.signature, method.signature(), MessageName::of(receiver, selector));
        method.require_safe().map_err(|error| error.during(name))?;
        if !theirs.agrees_in_c_with(&own.type_encoding()) {
            let message = format!("{name}: the method is `{theirs}`, but was sent as `{}`", own.type_encoding());
            return Err(Error::new(ErrorKind::TypeMismatch, message));
        }
        let mut arguments = convert_all(&mut self.arguments, own, theirs).map_err(|error| error.during(name))?;
        let mut result = theirs.replay(&mut arguments, &mut |frame| frame.call(method, receiver, selector))?;
        self.result = Some(copy(&mut *result, theirs.result(), own.result()).map_err(|error| error.during(name))?);
        Ok(())
    }

    fn argument_values(&self) -> Vec<Option<Value>> {
        self.arguments.iter().map(|boxed| boxed.value()).collect()
    }

    fn result_value(&self) -> Option<Value> {
        self.result.as_ref()?.value()
    }

    unsafe fn hold_arguments(&mut self) -> Vec<Box<dyn Boxed>> {
        mem::take(&mut self.arguments)
    }

    fn set_result(&mut self, result: &mut dyn Boxed) -> bool {
        self.result = copy(result, self.signature.result(), self.signature.result()).ok();
        self.result.is_some()
    }
}
