//! How the runtime's errors reach Objective-C.

use std::fmt::Display;

use objc_core::Error;

/// Throws the error as an `NSException` or, without the Foundation, ends the process with it.
#[cold]
pub(crate) fn raise(error: Error) -> ! {
    crate::upcalls::throw_if_external(&error);
    #[cfg(feature = "foundation")]
    crate::upcalls::throw_error(&error);
    #[cfg(not(feature = "foundation"))]
    abort(error)
}

/// For a fault that no caller could handle.
#[cold]
pub(crate) fn abort(cause: impl Display) -> ! {
    warn(cause);
    std::process::abort()
}

/// For a misuse that the C functions answer by doing nothing.
#[cold]
pub(crate) fn warn(cause: impl Display) {
    eprintln!("objc: {cause}");
}

pub(crate) trait OrRaise<T> {
    fn or_raise(self) -> T;
}

impl<T> OrRaise<T> for Result<T, Error> {
    #[inline(always)]
    fn or_raise(self) -> T {
        self.unwrap_or_else(|error| raise(error))
    }
}
