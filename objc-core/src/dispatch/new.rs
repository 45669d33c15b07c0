//! `X::new()` and `X::alloc()`.

use crate::object::{Class, ClassType, Flags, Id};

/// Classes whose fields have a `Default`, and which therefore answer `alloc` and `new`.
///
/// ```
/// # use objc_core::prelude::*;
/// #[objc_class]
/// #[derive(Default)]
/// struct Basket {
///     items: Vec<String>,
/// }
///
/// assert!(Basket::new().items.is_empty());
/// ```
pub trait DefaultObject: ClassType<Fields: Default> {
    /// Sends `new`: an object with default fields, to which `init` has been sent.
    #[inline]
    #[track_caller]
    fn new() -> Id<Self> {
        let class = Self::class();
        if !Self::HAS_FOREIGN && class.has_only(Flags::INITIALIZED | Flags::PLAIN_NEW, Flags::NOT_AS_DECLARED) {
            // SAFETY: the class is `Self`'s, initialised and open, with no foreign ancestor.
            unsafe { Id::new_unchecked(class, Default::default()) }
        } else {
            send_new(class)
        }
    }

    /// Sends `alloc`: an object with default fields, ready for an `init` method.
    #[track_caller]
    fn alloc() -> Id<Self> {
        crate::msg_send![Self::class(), alloc]
    }
}

impl<T: ClassType<Fields: Default>> DefaultObject for T {}

#[cold]
#[track_caller]
fn send_new<T: ClassType>(class: &Class) -> Id<T> {
    crate::msg_send![class, new]
}
