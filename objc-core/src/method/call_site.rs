//! The constant that a send in source code looks for in a class's cache.

use std::ptr;

use super::{Arguments, Signature};
use crate::marshal::Return;

/// A selector as a type: the macros make `HASH` of its name.
///
/// Safety does not rest on the hash. Two names with one hash could only reach each other's method, of the same
/// signature and class.
#[derive(Clone, Copy)]
pub struct SelectorHash<const HASH: u128>;

/// A selector and the types that it is sent with. Different ones have different addresses, so the address is the
/// cache's key, and the linker has computed it. One may have several addresses, which only makes for several entries.
#[repr(align(32))]
pub(crate) struct CallSiteKey {
    _selector_hash: u128,
    pub(crate) signature: &'static Signature,
    /// It returns an error, where another would panic with it.
    pub(crate) takes_errors: bool,
}

impl CallSiteKey {
    /// `E` is what a failed send returns, which has no values if it panics.
    #[inline(always)]
    pub(crate) const fn of<const HASH: u128, A: Arguments, R: Return, E>(_: SelectorHash<HASH>) -> &'static Self {
        &const { Self { _selector_hash: HASH, signature: Signature::of::<A, R>(), takes_errors: size_of::<E>() != 0 } }
    }

    #[inline(always)]
    pub(crate) fn address(&'static self) -> usize {
        ptr::from_ref(self).addr()
    }
}
