//! Telling this runtime's classes from those of another copy, such as a library has if it links objc-core statically.

use std::ptr;

use super::Class;
use crate::error::{Error, ErrorKind};

/// Its address stands for this copy of the runtime, and its text shows that a file holds one.
pub(crate) static RUNTIME_MARK: [u8; 32] = *b"\0a copy of objc-core's runtime\0\0";

impl Class {
    #[inline]
    pub(crate) fn is_own(&self) -> bool {
        ptr::eq(self.instance_layout().runtime, &RUNTIME_MARK)
    }

    /// Another copy's class has no tables here. Its cache holds none of our keys, so every send comes to ask.
    #[inline]
    pub(crate) fn require_own(&self) -> Result<(), Error> {
        if self.is_own() { Ok(()) } else { Err(self.is_of_another_runtime()) }
    }

    #[cold]
    fn is_of_another_runtime(&self) -> Error {
        let advice = "libraries that exchange objects must share objc-core through a `dylib` crate";
        Error::new(ErrorKind::OtherRuntime, format!("{self} belongs to another copy of the runtime; {advice}"))
    }
}
