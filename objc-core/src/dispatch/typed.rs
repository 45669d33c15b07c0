//! The bodies of the Rust functions that send a declared method's message. `C` is the signature's [`Carriage`].

use super::Known;
use super::send::{Panic, deliver, send};
use crate::error::OrRaise;
use crate::method::{Call, Carriage, MethodDeclaration, SelectorHash, Spread};
use crate::object::{AnyObject, ObjectType};
use crate::selector::Site;

impl MethodDeclaration {
    /// The body of a declared method's wrapper.
    #[inline(always)]
    #[track_caller]
    pub fn send_declared<'r, const HASH: u128, C: Carriage<'r, A, R>, T: ObjectType + ?Sized, A, R>(
        &self,
        this: &'r T,
        arguments: A,
        body: impl Spread<&'r T, A, R>,
    ) -> R {
        if self.is_direct(|| AnyObject::isa_of(this)) {
            body.spread(this, arguments)
        } else {
            send_typed::<HASH, C, T, A, R>(this, &self.site, arguments)
        }
    }

    /// The body of a declared `unsafe fn`'s wrapper.
    ///
    /// # Safety
    /// The caller meets the method's own conditions.
    #[track_caller]
    pub unsafe fn send_unsafe<'r, C: Carriage<'r, A, R>, A, R>(&self, receiver: &'r AnyObject, arguments: A) -> R {
        // SAFETY: the caller meets the method's own conditions, and the frame ends here with the receiver's answer.
        unsafe {
            let mut frame = Call::new_unsafe(C::wrap_arguments(arguments));
            deliver(&mut frame, receiver, receiver.isa(), self.selector()).or_raise();
            C::unwrap_result(frame.into_result())
        }
    }

    /// The body of a declared method's probe. Naming `A` saves the compiler from trying each number of arguments.
    #[inline(always)]
    pub fn known_route<A, This, R, C, F>(&'static self, this: This, _body: F) -> Known<This, A, R, C>
    where
        F: Spread<This, A, R> + Copy + Sync + 'static,
    {
        const { assert!(size_of::<F>() == 0) };
        // SAFETY: it has no size, and is a copy of the argument.
        Known::new(this, self, |this, arguments| unsafe { *std::ptr::dangling::<F>() }.spread(this, arguments))
    }
}

/// The body of a protocol's method.
#[inline(always)]
#[track_caller]
pub fn send_typed<'r, const HASH: u128, C: Carriage<'r, A, R>, T: ObjectType + ?Sized, A, R>(
    receiver: &'r T,
    site: &Site,
    arguments: A,
) -> R {
    let (object, isa) = (receiver.as_object(), AnyObject::isa_of(receiver));
    // SAFETY: it is the receiver's isa, and the arguments end with the send, whose answer the result is.
    unsafe {
        let result = send::<HASH, _, _, Panic>(site, SelectorHash, object, isa, C::wrap_arguments(arguments));
        C::unwrap_result(result.or_raise())
    }
}
