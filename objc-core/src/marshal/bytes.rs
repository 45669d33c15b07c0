//! Boxed values as C's bytes.

use std::mem::{ManuallyDrop, MaybeUninit};

use super::boxed::{self, Boxed};
use super::passing::{AbiValue, Passing};
use super::{ByValue, Encode, TypeInfo};
use crate::error::{Error, ErrorKind};
use crate::object::AnyObject;

/// A C value that Rust has no type for, such as a struct.
#[derive(Clone)]
pub struct CValue(Box<[u8]>);

// SAFETY: C has no such type.
unsafe impl Encode for CValue {
    type Passing = ByValue;

    fn __duplicate(&self) -> Option<Self> {
        Some(self.clone())
    }
}

/// How one type that C has moves between a holder and bytes of its size.
#[derive(Clone, Copy)]
pub(crate) struct Conversions {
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
    // SAFETY: the bytes are a value of the C type for `T`; an object is retained while `abi_value` is still in place.
    unsafe {
        let mut abi_value = bytes.cast::<MaybeUninit<AbiValue<T>>>().read_unaligned();
        is_valid_from_c::<T>(&mut abi_value).then(|| boxed::hold(T::Passing::receive(abi_value.as_mut_ptr())))
    }
}

/// # Safety
/// `out` has room for the C type for `T`.
unsafe fn write<T: Encode>(boxed: &mut dyn Boxed, out: *mut u8) -> bool {
    // SAFETY: `out` has room for the C type for `T`. Only C sees a borrow, and what the value owns goes to the pool.
    unsafe {
        let Some(value) = boxed::lend_as::<T>(boxed) else { return false };
        let (abi_value, _keep) = T::Passing::lend(value);
        let mut abi_value = ManuallyDrop::new(abi_value);
        if T::Passing::OBJECT.is_none() {
            T::__export((&raw mut *abi_value).cast());
        }
        out.cast::<ManuallyDrop<AbiValue<T>>>().write_unaligned(abi_value);
    }
    true
}

impl TypeInfo {
    pub(crate) fn is_plain(&self) -> bool {
        self.is::<CValue>() || self.in_c.is_some_and(|c| c.is_plain)
    }

    /// # Safety
    /// `bytes` hold a value of the C type, and what it points at outlasts the result.
    pub(crate) unsafe fn hold_from_c(&self, bytes: &[u8]) -> Option<Box<dyn Boxed>> {
        // SAFETY: the bytes are a value of the C type; a `CValue` borrows nothing.
        unsafe {
            if self.is::<CValue>() {
                return Some(boxed::hold(CValue(bytes.into())));
            }
            (self.in_c.filter(|_| bytes.len() == self.size)?.hold)(bytes.as_ptr())
        }
    }

    /// Fails unless `boxed` is of this type, C has that, and `out` is of its size.
    pub(crate) fn write_for_c(&self, boxed: &mut dyn Boxed, out: &mut [u8]) -> bool {
        // SAFETY: a `CValue` borrows nothing, and the size is checked.
        unsafe {
            match boxed::lend_as::<CValue>(boxed) {
                Some(CValue(bytes)) => (bytes.len() == out.len()).then(|| out.copy_from_slice(&bytes)).is_some(),
                None => self.in_c.is_some_and(|c| out.len() == self.size && (c.write)(boxed, out.as_mut_ptr())),
            }
        }
    }

    /// `boxed`, which is a `from`, as this type. Plain data of one size, such as `BOOL` and `bool` or a struct that the
    /// caller has matched by encoding, moves as bytes; anything else as a [`Value`].
    pub(crate) fn convert(&self, boxed: &mut dyn Boxed, from: &Self) -> Result<Box<dyn Boxed>, Error> {
        if !(self.is_plain() && from.is_plain()) {
            let gone = || Error::new(ErrorKind::NoValue, format!("the `{from}` cannot be copied"));
            return self.hold(boxed.value().ok_or_else(gone)?);
        }
        let mut bytes = vec![0; if from.is::<CValue>() { self.size } else { from.size }];
        // SAFETY: a plain type has no invalid bytes that `hold_from_c` accepts, and points at nothing.
        let converted = from.write_for_c(boxed, &mut bytes).then(|| unsafe { self.hold_from_c(&bytes) }).flatten();
        converted.ok_or_else(|| Error::new(ErrorKind::TypeMismatch, format!("expected `{self}`, found a `{from}`")))
    }
}

/// Makes what C passed a valid ABI value, or returns `false`.
///
/// # Safety
/// `abi_value` holds a value of the C type for `T`.
pub(crate) unsafe fn is_valid_from_c<T: Encode>(abi_value: &mut MaybeUninit<AbiValue<T>>) -> bool {
    // SAFETY: it holds a value of the C type; the ABI value is an object pointer or a `T`.
    unsafe {
        match T::Passing::OBJECT {
            Some(slot) => {
                let object = abi_value.as_ptr().cast::<Option<&AnyObject>>().read();
                object.is_none_or(|object| object.known_isa().is_some()) && slot.admits(object)
            }
            None => T::__import(abi_value.as_mut_ptr().cast()),
        }
    }
}
