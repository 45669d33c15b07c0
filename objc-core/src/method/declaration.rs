//! What the macros emit for one method.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Carriage, Signature};
use crate::object::Class;
use crate::selector::{Sel, Site};

/// What a typed call of a declared method reads. All else is in its `MethodDefinition`.
pub struct MethodDeclaration {
    pub(crate) site: Site,
    /// Whose typed calls may skip the cache and run the body inline: nobody's, [`EVERY_CLASS`]'s, or those of the one
    /// class at this address.
    direct: AtomicUsize,
}

const EVERY_CLASS: usize = 1;

impl MethodDeclaration {
    /// A declaration that no call has used.
    pub const fn new(selector: &'static str) -> Self {
        Self { site: Site::new(selector), direct: AtomicUsize::new(0) }
    }

    pub(crate) fn selector(&self) -> Sel {
        self.site.selector()
    }

    /// Whether a message to an instance of `class()` is known to reach this very body.
    #[inline(always)]
    pub(crate) fn is_direct(&self, class: impl FnOnce() -> &'static Class) -> bool {
        // Acquire: pairs with the release in `set_direct`, so what `+initialize` did is seen.
        let direct = self.direct.load(Ordering::Acquire);
        direct == EVERY_CLASS || direct == std::ptr::from_ref(class()).addr()
    }

    pub(crate) fn set_direct(&self, class: Option<&Class>, includes_subclasses: bool) {
        let address = |class: &Class| if includes_subclasses { EVERY_CLASS } else { std::ptr::from_ref(class).addr() };
        self.direct.store(class.map_or(0, address), Ordering::Release);
    }
}

/// A protocol's method, with its types.
pub struct Requirement<A, R, C> {
    /// The method without its Rust types.
    pub info: RequirementInfo,
    types: PhantomData<Invariant<(A, R, C)>>,
}

type Invariant<T> = fn(T) -> T;

/// What the runtime knows of a protocol's method.
#[derive(Clone, Copy)]
pub struct RequirementInfo {
    pub(crate) selector: &'static str,
    pub(crate) signature: &'static Signature,
    pub(crate) is_class_method: bool,
    pub(crate) is_required: bool,
}

impl<A, R, C> Requirement<A, R, C> {
    /// A method of a protocol.
    pub const fn new<'r>(selector: &'static str, is_class_method: bool, is_required: bool) -> Self
    where
        C: Carriage<'r, A, R>,
    {
        let signature = Signature::of::<C::Arguments, C::Result>();
        Self { info: RequirementInfo { selector, signature, is_class_method, is_required }, types: PhantomData }
    }

    /// Fails compilation unless the protocol gives the method this selector.
    #[track_caller]
    #[must_use]
    pub const fn named(self, selector: &str) -> Self {
        assert!(
            is_same_name(self.info.selector, selector),
            "the protocol gives this method another selector; leave it out here"
        );
        self
    }
}

/// Fails compilation with the message of the first required method that is not among `given`.
#[track_caller]
pub const fn require_methods(mut required: &[(&str, &str)], given: &[&str]) {
    while let [(name, message), others @ ..] = required {
        let mut candidates = given;
        while let [candidate, rest @ ..] = candidates
            && !is_same_name(candidate, name)
        {
            candidates = rest;
        }
        assert!(!candidates.is_empty(), "{}", *message);
        required = others;
    }
}

pub(crate) const fn is_same_name(left: &str, right: &str) -> bool {
    let (mut left, mut right) = (left.as_bytes(), right.as_bytes());
    while let ([l, left_rest @ ..], [r, right_rest @ ..]) = (left, right)
        && *l == *r
    {
        (left, right) = (left_rest, right_rest);
    }
    left.is_empty() && right.is_empty()
}
