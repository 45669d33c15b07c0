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
/// Where the receiver's type does not declare the method, each type must be [`Encode`](crate::Encode), unless the send
/// ends with the method's signature: `msg_send![any, draw: &mut canvas; fn(&mut Canvas<'_>) -> &str]`. An elided
/// lifetime in the result is the receiver's. Name others with `for<'a> fn(&'a self, &'a str)`, where `self` is
/// optional.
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

/// Makes a closure a method, whatever its types: for [`add_method`](crate::Class::add_method) and
/// [`replace_method`](crate::Class::replace_method). A closure whose types are all [`Encode`](crate::Encode) needs no
/// macro.
///
/// Write each parameter's type, the receiver first, and the result's. An elided lifetime in the result is the
/// receiver's; name others with `for<'a>`.
///
/// ```
/// # use objc_core::{method_closure, prelude::*};
/// let longer = method_closure!(for<'a> |_: &NSObject, left: &'a str, right: &'a str| -> &'a str {
///     if left.len() > right.len() { left } else { right }
/// });
/// NSObject::class().add_method(sel!(longerOf:and:), longer)?;
///
/// let text = String::from("three");
/// let longer = msg_send![NSObject::class(), longerOf: "one", and: &text; for<'a> fn(&'a str, &'a str) -> &'a str];
/// assert_eq!(longer, "three");
/// # Ok::<(), objc_core::Error>(())
/// ```
#[macro_export]
macro_rules! method_closure {
    ($($closure:tt)*) => {
        $crate::__private::closure!($crate, method, $($closure)*)
    };
}

/// Makes a closure a [hook](crate::Class::hook), whatever its types. It is written as for [`method_closure!`], with
/// the original after the receiver. That needs no type.
///
/// ```
/// # use objc_core::{hook_closure, prelude::*};
/// #[objc_class]
/// struct Sign {
///     text: String,
/// }
///
/// #[objc_class]
/// impl Sign {
///     #[objc_method]
///     fn text(&self) -> &str {
///         &self.text
///     }
/// }
///
/// let sign = Id::new(SignIvars { text: " Open ".into() });
/// let _guard = sign.hook(sel!(text), hook_closure!(|_: &Sign, original| -> &str { original().trim() }))?;
/// assert_eq!(sign.text(), "Open");
/// # Ok::<(), objc_core::Error>(())
/// ```
#[macro_export]
macro_rules! hook_closure {
    ($($closure:tt)*) => {
        $crate::__private::closure!($crate, hook, $($closure)*)
    };
}
