//! The function-like macros. They are declarative so that `$crate` finds this crate under any name.

/// Sends a message.
///
/// ```
/// # use objc_core::prelude::*;
/// let text = NSString::from_str("four");
/// // The receiver's type has the method, so the compiler knows the types.
/// assert_eq!(msg_send![text, characterAtIndex: 0], u16::from(b'f'));
///
/// // Here it does not, so they are written out, and checked when the message is sent.
/// let any: &AnyObject = &text;
/// let first: u16 = msg_send![any, characterAtIndex: 0_usize];
/// assert_eq!(first, u16::from(b'f'));
/// ```
///
/// | Receiver | Meaning |
/// |---|---|
/// | An object, `Id` or class | An ordinary send |
/// | An `Option` of one | `None` is nil: no method runs, and the result is zero, `false` or `None` |
/// | `super(self)` | In a method: start at the superclass of `Self`. A class method passes its receiver |
/// | `super(receiver, superclass)` | Anywhere: start at `superclass` |
///
/// # Panics
/// Where [`try_msg_send!`](crate::try_msg_send) fails.
#[macro_export]
macro_rules! msg_send {
    ($($message:tt)*) => {
        $crate::__private::send!($crate, panicking, $($message)*)
    };
}

/// [`msg_send!`], returning `Result<_, SendError>`.
///
/// It fails if nothing answers the selector, the types are not the method's, an object is nil or of the wrong class,
/// the method is unsafe, or the receiver is nil and the result has no zero. A panic in the method is not caught.
///
/// ```
/// use objc_core::{ErrorKind, prelude::*};
///
/// let answer: Result<usize, SendError> = try_msg_send![NSObject::new(), length];
/// assert_eq!(answer.unwrap_err().kind(), ErrorKind::UnrecognizedSelector);
/// ```
#[macro_export]
macro_rules! try_msg_send {
    ($($message:tt)*) => {
        $crate::__private::send!($crate, fallible, $($message)*)
    };
}

/// The [`Sel`](crate::Sel) with this name, as in `sel!(count)` or `sel!(moveTo:y:)`. It is interned on first use.
///
/// ```
/// # use objc_core::prelude::*;
/// assert_eq!(sel!(moveTo:y:).name(), "moveTo:y:");
/// ```
#[macro_export]
macro_rules! sel {
    ($($name:tt)*) => {
        $crate::__private::selector!($crate, $($name)*)
    };
}
