//! Held values as C's bytes, and messages that C made without any Rust code knowing their types.

use std::mem::{self, ManuallyDrop, MaybeUninit};

use super::c_entry::is_valid_from_c;
use super::{Frame, Implementation, MessageName, Signature, TypeInfo};
use crate::error::{Error, ErrorKind};
use crate::marshal::boxed::{self, Boxed};
use crate::marshal::passing::{AbiValue, Passing};
use crate::marshal::{ByValue, Encode, Value};
use crate::object::AnyObject;
use crate::selector::Sel;

/// A C value that Rust has no type for, such as a struct.
#[derive(Clone)]
pub struct CValue(Box<[u8]>);

// SAFETY: C has no such type.
unsafe impl Encode for CValue {
    type Passing = ByValue;

    fn duplicate(&self) -> Option<Self> {
        Some(self.clone())
    }
}

/// How one type that C has moves between a holder and bytes of its size.
#[derive(Clone, Copy)]
pub(super) struct Conversions {
    hold: unsafe fn(*const u8) -> Option<Box<dyn Boxed>>,
    write: unsafe fn(&mut dyn Boxed, *mut u8) -> bool,
    /// Any bytes that `hold` accepts are a value that owns and borrows nothing.
    is_plain: bool,
}

impl Conversions {
    pub(super) const fn of<T: Encode>() -> Self {
        Self { hold: hold::<T>, write: write::<T>, is_plain: T::IN_C.plain }
    }
}

/// # Safety
/// `bytes` hold a value of the C type for `T`, and what it points at outlasts the result.
unsafe fn hold<T: Encode>(bytes: *const u8) -> Option<Box<dyn Boxed>> {
    // SAFETY: the caller's promise; an object is retained while `wire` is still in place.
    unsafe {
        let mut wire = bytes.cast::<MaybeUninit<AbiValue<T>>>().read_unaligned();
        is_valid_from_c::<T>(&mut wire).then(|| boxed::hold(T::Passing::receive(wire.as_mut_ptr())))
    }
}

/// # Safety
/// `out` has room for the C type for `T`.
unsafe fn write<T: Encode>(held: &mut dyn Boxed, out: *mut u8) -> bool {
    // SAFETY: the caller's promise. Only C sees a borrow, and what the value owns goes to the pool.
    unsafe {
        let Some(value) = boxed::lend_as::<T>(held) else { return false };
        let (wire, _keep) = T::Passing::lend(value);
        let mut wire = ManuallyDrop::new(wire);
        if T::Passing::OBJECT.is_none() {
            T::export((&raw mut *wire).cast());
        }
        out.cast::<ManuallyDrop<AbiValue<T>>>().write_unaligned(wire);
    }
    true
}

impl TypeInfo {
    pub(super) fn is_plain(&self) -> bool {
        self.is::<CValue>() || self.in_c.is_some_and(|c| c.is_plain)
    }

    /// # Safety
    /// `bytes` hold a value of the C type, and what it points at outlasts the result.
    pub(crate) unsafe fn hold_from_c(&self, bytes: &[u8]) -> Option<Box<dyn Boxed>> {
        // SAFETY: the caller's promise; a `CValue` borrows nothing.
        unsafe {
            if self.is::<CValue>() {
                return Some(boxed::hold(CValue(bytes.into())));
            }
            (self.in_c.filter(|_| bytes.len() == self.size)?.hold)(bytes.as_ptr())
        }
    }

    /// Fails unless `held` is of this type, C has that, and `out` is of its size.
    pub(crate) fn write_for_c(&self, held: &mut dyn Boxed, out: &mut [u8]) -> bool {
        // SAFETY: a `CValue` borrows nothing, and the size is checked.
        unsafe {
            match boxed::lend_as::<CValue>(held) {
                Some(CValue(bytes)) => (bytes.len() == out.len()).then(|| out.copy_from_slice(&bytes)).is_some(),
                None => self.in_c.is_some_and(|c| out.len() == self.size && (c.write)(held, out.as_mut_ptr())),
            }
        }
    }

    /// `held`, which is a `from`, as this type. Plain data of one size, such as `BOOL` and `bool` or a struct that the
    /// caller has matched by encoding, moves as bytes; anything else as a [`Value`].
    fn convert(&self, held: &mut dyn Boxed, from: &Self) -> Result<Box<dyn Boxed>, Error> {
        if !(self.is_plain() && from.is_plain()) {
            let gone = || Error::new(ErrorKind::NoValue, format!("the `{from}` cannot be copied"));
            return self.hold(held.value().ok_or_else(gone)?);
        }
        let mut bytes = vec![0; if from.is::<CValue>() { self.size } else { from.size }];
        // SAFETY: a plain type has no invalid bytes that `hold_from_c` accepts, and points at nothing.
        let converted = from.write_for_c(held, &mut bytes).then(|| unsafe { self.hold_from_c(&bytes) }).flatten();
        converted.ok_or_else(|| Error::new(ErrorKind::TypeMismatch, format!("expected `{self}`, found a `{from}`")))
    }
}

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

fn convert_all(held: &mut [Box<dyn Boxed>], from: &Signature, to: &Signature) -> Result<Vec<Box<dyn Boxed>>, Error> {
    let types = from.parameters().iter().zip(to.parameters());
    held.iter_mut().zip(types).map(|(held, (from, to))| copy(&mut **held, from, to)).collect()
}

fn copy(held: &mut dyn Boxed, from: &TypeInfo, to: &TypeInfo) -> Result<Box<dyn Boxed>, Error> {
    match held.value().filter(|_| from.is::<CValue>() && to.is::<CValue>()) {
        Some(value) => to.hold(value),
        None => to.convert(held, from),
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
        self.arguments.iter().map(|held| held.value()).collect()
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
