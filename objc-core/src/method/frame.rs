//! One message in flight, with its types erased: what the slow path, hooks and forwarding work on.

use std::{fmt, ptr};

use super::{Arguments, Implementation, Signature};
use crate::error::{Error, ErrorKind};
use crate::marshal::boxed::{self, Boxed};
use crate::marshal::{Return, TypeInfo, Unfit, Value};
use crate::object::{AnyObject, Class};
use crate::selector::Sel;

pub(crate) trait Frame {
    fn signature(&self) -> &'static Signature;

    /// Checks the receiver and arguments against `method`, calls it, and keeps the result. A frame is called once.
    fn call(&mut self, method: &Implementation, receiver: &AnyObject, selector: Sel) -> Result<(), Error>;

    /// Whether this is a [`Call`] with exactly these types.
    fn is_call_of(&self, _types: &Signature) -> bool {
        false
    }

    /// Lets the frame call an unsafe method, if it is of a kind that can.
    ///
    /// # Safety
    /// As for [`Call::new_unsafe`].
    unsafe fn allow_unsafe(&mut self) {}

    /// A copy of each argument that can be copied, before the call.
    fn argument_values(&self) -> Vec<Option<Value>>;

    /// A copy of the result, if it can be copied, after the call.
    fn result_value(&self) -> Option<Value>;

    /// Takes the arguments instead of calling.
    ///
    /// # Safety
    /// Their borrows are ended, or they are dropped, before this frame is given back to its sender.
    unsafe fn hold_arguments(&mut self) -> Vec<Box<dyn Boxed>>;

    /// Gives the frame a result without a call; `false` if `result` is gone.
    fn set_result(&mut self, result: &mut dyn Boxed) -> bool;
}

pub(crate) struct Call<A, R> {
    arguments: Option<A>,
    result: Option<R>,
    may_be_unsafe: bool,
}

impl<A: Arguments, R: Return> Call<A, R> {
    #[inline]
    pub(crate) fn new(arguments: A) -> Self {
        Self { arguments: Some(arguments), result: None, may_be_unsafe: false }
    }

    /// A frame that may call an `unsafe fn`.
    ///
    /// # Safety
    /// The method that it reaches is sound to call with these arguments.
    #[inline]
    pub(crate) unsafe fn new_unsafe(arguments: A) -> Self {
        Self { may_be_unsafe: true, ..Self::new(arguments) }
    }

    #[inline]
    pub(crate) fn into_result(self) -> R {
        self.result.expect("a delivered frame has a result")
    }

    /// The frame as what it is, if it is a call with exactly these types.
    ///
    /// # Safety
    /// The arguments' borrows may be shorter than `A` says, and are used only for the call.
    #[inline(always)]
    pub(crate) unsafe fn of(frame: &mut dyn Frame) -> Option<&mut Self> {
        // SAFETY: only a `Call` of these types, but for their borrows, says that it is one.
        frame.is_call_of(Signature::of::<A, R>()).then(|| unsafe { &mut *ptr::from_mut(frame).cast() })
    }

    /// Calls `body` in place of a method, unless an object may not be what its type says: two versions of a plug-in
    /// give different classes the same `TypeId`. Says whether it did.
    #[inline(always)]
    pub(crate) fn answer_with(&mut self, body: impl FnOnce(A) -> R) -> bool {
        let fits = |arguments: &mut A| !TypeInfo::of::<R>().is_object() && arguments.unfit_object(A::TYPES).is_none();
        self.arguments.take_if(fits).map(|arguments| self.result = Some(body(arguments))).is_some()
    }

    #[inline(never)]
    fn check_and_call(&mut self, method: &Implementation, receiver: &AnyObject, selector: Sel) -> Result<(), Error> {
        let (signature, message) = (self.signature(), || MessageName::of(receiver, selector));
        method.check_call(signature, receiver, self.may_be_unsafe).map_err(|error| error.during(message()))?;
        let arguments = self.arguments.as_ref().expect("a frame is called once");
        if let Some((index, object)) = arguments.unfit_object(method.signature().parameters()) {
            return Err(unfit_argument(method.signature(), signature, index, object).during(message()));
        }
        if method.can_fail
            && !self.may_be_unsafe
            && let Some(interceptor) = method.interceptor()
        {
            return interceptor.intercept(receiver, self);
        }
        let arguments = self.arguments.take().expect("a frame is called once");
        // SAFETY: the signature, safety, receiver and object arguments have passed the checks above.
        unsafe { self.finish(method, receiver, selector, arguments) }
    }

    /// # Safety
    /// As for [`Implementation::call_unchecked`].
    #[inline(always)]
    unsafe fn finish(
        &mut self,
        method: &Implementation,
        receiver: &AnyObject,
        selector: Sel,
        arguments: A,
    ) -> Result<(), Error> {
        // SAFETY: the call has been checked against the method.
        let result = unsafe { method.call_unchecked(receiver, selector, arguments) };
        self.result = Some(result.map_err(|unfit| unfit.into_error(self.signature(), receiver, selector))?);
        Ok(())
    }
}

impl<A: Arguments, R: Return> Frame for Call<A, R> {
    fn signature(&self) -> &'static Signature {
        Signature::of::<A, R>()
    }

    #[inline]
    fn call(&mut self, method: &Implementation, receiver: &AnyObject, selector: Sel) -> Result<(), Error> {
        match self.arguments.take_if(|arguments| method.takes::<A, R>(receiver, arguments)) {
            // SAFETY: the signature, safety, receiver and object arguments have just been checked.
            Some(arguments) => unsafe { self.finish(method, receiver, selector, arguments) },
            None => self.check_and_call(method, receiver, selector),
        }
    }

    fn is_call_of(&self, types: &Signature) -> bool {
        types.is::<A, R>()
    }

    unsafe fn allow_unsafe(&mut self) {
        self.may_be_unsafe = true;
    }

    fn argument_values(&self) -> Vec<Option<Value>> {
        self.arguments.as_ref().map(A::values).unwrap_or_default()
    }

    fn result_value(&self) -> Option<Value> {
        boxed::copy_value(self.result.as_ref()?)
    }

    unsafe fn hold_arguments(&mut self) -> Vec<Box<dyn Boxed>> {
        // SAFETY: the borrows are ended before the frame goes back to its sender.
        unsafe { self.arguments.take().expect("a frame is called once").hold() }
    }

    fn set_result(&mut self, result: &mut dyn Boxed) -> bool {
        self.result = boxed::take_result(result);
        self.result.is_some()
    }
}

#[cold]
fn unfit_argument(method: &Signature, sender: &Signature, index: usize, object: Option<&AnyObject>) -> Error {
    let found = object.map_or("nil".into(), |object| object.isa().describe_instance());
    let (expected, sent) = (method.parameters()[index], sender.parameters()[index]);
    Error::new(
        ErrorKind::TypeMismatch,
        format!("argument {index} must be `{expected}`, but the `{sent}` sent is {found}"),
    )
}

impl Unfit {
    #[cold]
    pub(crate) fn into_error(self, sender: &Signature, receiver: &AnyObject, selector: Sel) -> Error {
        let found = match self {
            Self::Failed(error) => return error,
            Self::Nil => "nil".into(),
            Self::InstanceOf(isa) => isa.describe_instance(),
        };
        let expected = sender.result();
        Error::new(ErrorKind::TypeMismatch, format!("the sender expects `{expected}`, but the method returned {found}"))
            .during(MessageName::of(receiver, selector))
    }
}

/// Writes `-[Class selector]`, or `+[Class selector]` for a metaclass.
#[derive(Clone, Copy)]
pub(crate) struct MessageName(pub(crate) &'static Class, pub(crate) Sel);

impl MessageName {
    #[inline]
    pub(crate) fn of(receiver: &AnyObject, selector: Sel) -> Self {
        Self(receiver.isa(), selector)
    }
}

impl fmt::Display for MessageName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(class, selector) = self;
        write!(f, "{}[{} {selector}]", if class.is_metaclass() { '+' } else { '-' }, class.without_generated())
    }
}
