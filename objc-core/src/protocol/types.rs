//! Protocols as Rust types: `dyn Protocol` stands for any object that conforms.

use std::cell::UnsafeCell;
use std::marker::{PhantomData, PhantomPinned};
use std::ptr;

use crate::dispatch::send_typed;
use crate::method::Carriage;
use crate::object::{AnyObject, Constraint, Id, Object, ObjectType};
use crate::registry::Protocol;
use crate::selector::Site;

/// `dyn P`, for a trait `P` declared with [`#[objc_protocol]`](macro@crate::objc_protocol).
///
/// # Safety
/// Only the macro implements the trait.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a protocol", note = "put `#[objc_protocol]` on the trait")]
pub unsafe trait ProtocolType: ObjectType {
    #[doc(hidden)]
    const PROTOCOL: &'static Protocol;

    /// The protocol object.
    fn protocol() -> &'static Protocol {
        Self::PROTOCOL
    }
}

/// `Self` is `dyn P`, and `T` implements `P`: the bound of [`Id::into_protocol`].
///
/// # Safety
/// Only [`#[objc_protocol]`](macro@crate::objc_protocol) implements the trait.
#[diagnostic::on_unimplemented(message = "`{T}` does not conform to `{Self}`")]
pub unsafe trait AdoptedBy<T: ?Sized>: ProtocolType {}

impl<T: ObjectType + ?Sized> Id<T> {
    /// The same object as "any object that conforms": `Id<dyn Protocol>`.
    #[must_use]
    pub fn into_protocol<P: AdoptedBy<T> + ?Sized>(self) -> Id<P> {
        // SAFETY: `dyn P` asks of an object only that it is thread-safe if `P: Sync`, and then `T` is `Sync` too.
        unsafe { self.cast() }
    }
}

/// The type behind a `&dyn P` made from an erased object. Like [`AnyObject`], it has no size.
#[doc(hidden)]
pub struct Conforming<P: ?Sized> {
    _mutable: UnsafeCell<PhantomPinned>,
    protocol: PhantomData<P>,
}

// SAFETY: where `P` is `Sync`, its constraint admits only thread-safe objects.
unsafe impl<P: Sync + ?Sized> Sync for Conforming<P> {}

// SAFETY: only `Conforming::of` makes one, from an object.
unsafe impl<P: ?Sized + 'static> Object for Conforming<P> {
    #[inline(always)]
    fn as_object(&self) -> &AnyObject {
        // SAFETY: this is at the address of the object that it was made from.
        unsafe { AnyObject::at(ptr::from_ref(self).expose_provenance()) }
    }
}

impl<P: ?Sized> Conforming<P> {
    /// # Safety
    /// If `P` is `Sync`, the object is thread-safe.
    #[inline(always)]
    pub unsafe fn of(object: &AnyObject) -> &Self {
        // SAFETY: neither type has a size.
        unsafe { &*object.memory().cast() }
    }
}

/// The constraint of `dyn P`.
pub const fn conforming<P: ProtocolType + ?Sized, const IS_SYNC: bool>() -> Constraint {
    Constraint::conforming::<P>(
        |class| class.conforms_to(P::PROTOCOL) && (!IS_SYNC || class.is_thread_safe()),
        || P::PROTOCOL.name(),
    )
}

/// The body of a protocol's optional method: `None` if the receiver does not have it.
#[track_caller]
pub fn send_optional<'r, const HASH: u128, C: Carriage<'r, A, R>, T: ObjectType + ?Sized, A, R>(
    receiver: &'r T,
    site: &Site,
    arguments: A,
) -> Option<R> {
    let (object, selector) = (receiver.as_object(), site.selector());
    // An object that forwards says so through `respondsToSelector:`.
    let responds =
        object.responds_to(selector) || crate::try_msg_send![object, respondsToSelector: selector].unwrap_or(false);
    if responds { Some(send_typed::<HASH, C, T, A, R>(receiver, site, arguments)) } else { None }
}
