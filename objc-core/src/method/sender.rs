//! The constant that a send in source code looks for in a class's cache.

use std::ptr;

use super::{Arguments, Return, Signature};

/// A selector as a type: the macros make `HASH` of its name.
///
/// Safety does not rest on the hash. Two names with one hash could only reach each other's method, of the same
/// signature and class.
#[derive(Clone, Copy)]
pub struct Spelling<const HASH: u128>;

/// A selector and the types that it is sent with. Different ones have different addresses, so the address is the
/// cache's key, and the linker has computed it. One may have several addresses, which only makes for several entries.
#[repr(align(32))]
pub(crate) struct Sender {
    _spelling: u128,
    pub(crate) signature: &'static Signature,
}

impl Sender {
    #[inline(always)]
    pub(crate) const fn of<const HASH: u128, A: Arguments, R: Return>(_: Spelling<HASH>) -> &'static Self {
        &const { Self { _spelling: HASH, signature: Signature::of::<A, R>() } }
    }

    #[inline(always)]
    pub(crate) fn address(&'static self) -> usize {
        ptr::from_ref(self).addr()
    }
}
