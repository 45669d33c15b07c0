//! What safe code may do with the classes of an external Foundation, and of the other libraries beside it.
//!
//! Many are private, abstract or singletons, and trust their callers to know. Linking a library cannot vouch for them
//! all, so it takes a declaration of each that Rust is to make.

use super::external::has_external_root;
use crate::error::{Error, ErrorKind};
use crate::object::{AnyObject, Class, Flags};

impl Class {
    /// The nearest class that has any of `flags`, under an external Foundation.
    #[inline]
    fn nearest_in_framework(&self, flags: Flags) -> Option<&'static Class> {
        let mut ancestors = self.ancestors().take_while(|above| above.has(Flags::HAS_OBJC));
        ancestors.find(|above| above.has(flags)).filter(|_| has_external_root())
    }
}

/// Fails unless a declaration vouches for sending `alloc` or `new` to the class.
#[inline]
pub(crate) fn require_vouched(class: &Class) -> Result<(), Error> {
    match class.nearest_in_framework(Flags::IN_LIBRARY | Flags::DECLARED_FOREIGN) {
        Some(undeclared) if !undeclared.has(Flags::DECLARED_FOREIGN) => {
            Err(refusal(class, format_args!("{undeclared} needs an `unsafe(foreign)` declaration first")))
        }
        _ => Ok(()),
    }
}

/// Fails unless an instance may be made without any message.
#[inline]
pub(crate) fn require_instantiable(class: &Class) -> Result<(), Error> {
    if class.has(Flags::IN_LIBRARY) && has_external_root() {
        return Err(refusal(class, format_args!("a library's class must be sent `alloc` and an `init`")));
    }
    require_vouched(class)
}

#[cold]
fn refusal(class: &Class, reason: std::fmt::Arguments<'_>) -> Error {
    Error::new(ErrorKind::UnsafeMethod, format!("cannot allocate {class}: {reason}"))
}

/// Whether the same library code looks after the instances of both.
pub(crate) fn have_one_framework_class(first: &Class, second: &Class) -> bool {
    first.nearest_in_framework(Flags::IN_LIBRARY) == second.nearest_in_framework(Flags::IN_LIBRARY)
}

/// Whether the object is a library's that decides for itself when it is released, as those that all threads share do.
pub(crate) fn may_be_singleton(object: &AnyObject) -> bool {
    let class = object.class();
    class.has(Flags::IN_LIBRARY)
        && has_external_root()
        && if class.has(Flags::HEADERLESS) {
            object.retain_count().is_none()
        } else {
            class.has(Flags::COUNTS_BY_MESSAGE)
        }
}
