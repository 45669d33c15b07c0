//! What the macros emit for one method.

use std::marker::PhantomData;
use std::panic::Location;

use super::{Arguments, Implementation, MethodBody, ObjectRef, Return, Signature};
use crate::object::Class;
use crate::selector::{Sel, Site};
use crate::sync::{AtomicUsize, Ordering};

pub struct MethodDeclaration {
    pub(crate) site: Site,
    pub(crate) implementation: Implementation,
    pub(crate) role: Role,
    /// It only gives the types of a compiled method, and its own body never runs.
    pub(crate) is_compiled: bool,
    pub(crate) location: &'static Location<'static>,
    /// Whose typed calls may skip the cache and run the body inline: nobody's, [`EVERY_CLASS`]'s, or those of the one
    /// class at this address.
    direct: AtomicUsize,
}

const EVERY_CLASS: usize = 1;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Instance,
    Class,
    Load,
    Finalizer,
}

impl MethodDeclaration {
    /// An instance method.
    #[track_caller]
    pub const fn new<F: MethodBody<This, A, R>, This: ObjectRef, A: Arguments, R: Return>(
        selector: &'static str,
        body: &'static F,
    ) -> Self {
        Self {
            site: Site::new(selector),
            implementation: Implementation::of(body),
            role: Role::Instance,
            is_compiled: false,
            location: Location::caller(),
            direct: AtomicUsize::new(0),
        }
    }

    /// A method that takes its selector from a protocol, and must have its types.
    #[track_caller]
    pub const fn meeting<F: MethodBody<This, A, R>, This: ObjectRef, A: Arguments, R: Return>(
        requirement: Requirement<A, R>,
        body: &'static F,
    ) -> Self {
        Self::new(requirement.info.selector, body)
    }

    #[must_use]
    pub const fn on_class(self) -> Self {
        Self { role: Role::Class, ..self }
    }

    #[must_use]
    pub const fn on_load(self) -> Self {
        Self { role: Role::Load, ..self }
    }

    #[must_use]
    pub const fn on_dealloc(self) -> Self {
        Self { role: Role::Finalizer, ..self }
    }

    #[must_use]
    pub const fn only_for_unsafe_senders(self) -> Self {
        Self { implementation: self.implementation.into_unsafe(), ..self }
    }

    /// # Safety
    /// The compiled method, and every override of it, is as safe to send with these types as this declaration says.
    #[must_use]
    pub const unsafe fn of_compiled(self) -> Self {
        Self { is_compiled: true, ..self }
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
pub struct Requirement<A, R> {
    pub info: RequirementInfo,
    types: PhantomData<Invariant<(A, R)>>,
}

type Invariant<T> = fn(T) -> T;

#[derive(Clone, Copy)]
pub struct RequirementInfo {
    pub(crate) selector: &'static str,
    pub(crate) signature: &'static Signature,
    pub(crate) is_class_method: bool,
    pub(crate) is_required: bool,
}

impl<A: Arguments, R: Return> Requirement<A, R> {
    pub const fn new(selector: &'static str, is_class_method: bool, is_required: bool) -> Self {
        let signature = Signature::of::<A, R>();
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
