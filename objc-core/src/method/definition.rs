//! A declared method's code and role.
//!
//! A block lists its methods in a function, which runs when the class is built. As statics they would each be
//! evaluated by `cargo check`, and relocated whenever the program starts.

use std::ops::Deref;
use std::panic::Location;
use std::ptr;

use super::carriage::CarriedBody;
use super::{Arguments, Carriage, Implementation, MethodBody, MethodDeclaration, RequirementInfo, Spread};
use crate::marshal::written::HidesNothing;
use crate::marshal::{ObjectRef, Return};

pub struct MethodDefinition {
    declaration: &'static MethodDeclaration,
    pub(crate) implementation: Implementation,
    pub(crate) role: Role,
    /// It only gives the types of an Objective-C method, and its own body never runs.
    pub(crate) is_objc: bool,
    pub(crate) location: &'static Location<'static>,
}

/// When a declared method runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// For a message to an instance.
    Instance,
    /// For a message to the class.
    Class,
    /// Once, as the class is loaded.
    Load,
    /// On each new instance, once it is whole.
    Constructed,
    /// As an instance is deallocated.
    Finalizer,
}

/// The methods of one block.
#[derive(Default)]
pub struct Definitions(pub(crate) Vec<MethodDefinition>);

impl Definitions {
    /// Adds a method whose body captures nothing. Naming `A` saves the compiler from trying each number of arguments.
    #[inline(always)]
    #[track_caller]
    pub fn add<A: Arguments, F: MethodBody<This, A, R> + Copy, This: ObjectRef, R: Return>(
        &mut self,
        role: Role,
        declaration: &'static MethodDeclaration,
        _body: F,
    ) {
        const { assert!(size_of::<F>() == 0) };
        // SAFETY: it has no size, and is a copy of the argument.
        self.push(role, declaration, Implementation::of(unsafe { &*ptr::dangling::<F>() }));
    }

    /// The same for a signature that needs the carriage `C`.
    ///
    /// # Safety
    /// The body takes its receiver for any lifetime, and has exactly the signature that `C` describes.
    #[inline(always)]
    #[track_caller]
    pub unsafe fn add_carried<A: 'static, C, This: ObjectRef, R: 'static>(
        &mut self,
        role: Role,
        declaration: &'static MethodDeclaration,
        body: impl Spread<This, A, R> + Copy + Send + Sync + 'static,
    ) where
        C: Carriage<'static, A, R> + HidesNothing + 'static,
    {
        // SAFETY: the body has the signature that `C` describes.
        let body = Box::leak(Box::new(unsafe { CarriedBody::<_, C, A, R>::new(body) }));
        self.push(role, declaration, Implementation::of::<_, This, C::Arguments, C::Result>(body));
    }

    #[inline(never)]
    #[track_caller]
    fn push(&mut self, role: Role, declaration: &'static MethodDeclaration, implementation: Implementation) {
        let location = Location::caller();
        self.0.push(MethodDefinition { declaration, implementation, role, is_objc: false, location });
    }

    /// Closes the newest method to safe code.
    pub fn mark_unsafe(&mut self) {
        self.change_newest(|method| MethodDefinition { implementation: method.implementation.into_unsafe(), ..method });
    }

    /// Makes the newest method declare an Objective-C one.
    ///
    /// # Safety
    /// The Objective-C method, and every override of it, is as safe to send with these types as the definition says.
    pub unsafe fn mark_objc(&mut self) {
        self.change_newest(|method| MethodDefinition { is_objc: true, ..method });
    }

    fn change_newest(&mut self, change: fn(MethodDefinition) -> MethodDefinition) {
        let changed = self.0.pop().map(change);
        self.0.extend(changed);
    }
}

impl RequirementInfo {
    /// The declaration of a method that adopts this one.
    pub fn declare(self) -> &'static MethodDeclaration {
        Box::leak(Box::new(MethodDeclaration::new(self.selector)))
    }
}

impl Deref for MethodDefinition {
    type Target = MethodDeclaration;

    fn deref(&self) -> &MethodDeclaration {
        self.declaration
    }
}
