//! Asking a class about its methods, and adding to them.

use std::fmt;

use crate::above;
use crate::error::{Error, OrRaise};
use crate::method::{Implementation, IntoImplementation, MessageName, Signature};
use crate::object::{AnyObject, Class};
use crate::runtime::{self, IfDefined, Query, Runtime, catch_up};
use crate::selector::Sel;

/// A method as it was when it was looked up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Method {
    class: &'static Class,
    selector: Sel,
    implementation: &'static Implementation,
}

impl Method {
    pub(crate) fn new(class: &'static Class, selector: Sel, implementation: &'static Implementation) -> Self {
        Self { class, selector, implementation }
    }

    /// The class or metaclass that holds it.
    pub fn class(&self) -> &'static Class {
        self.class
    }

    /// Its selector.
    pub fn selector(&self) -> Sel {
        self.selector
    }

    /// Its code, without any hooks.
    pub fn implementation(&self) -> &'static Implementation {
        self.implementation
    }

    /// Its Rust types.
    pub fn signature(&self) -> &'static Signature {
        self.implementation.signature()
    }

    /// The type encoding that clang would give it, such as `i24@0:8q16`.
    pub fn type_encoding(&self) -> String {
        let compiled = self.implementation.compiled_types();
        compiled.map_or_else(|| self.signature().type_encoding(), |types| types.to_string_lossy().into())
    }
}

impl fmt::Debug for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", MessageName(self.class, self.selector), self.signature())
    }
}

impl Runtime {
    /// The nearest body from `class` up, looking under hooks.
    pub(crate) fn find_method(&mut self, class: &Class, selector: Sel) -> Option<Method> {
        let mut ancestors = class.without_generated().ancestors().take_while(|_| selector.is_defined());
        ancestors.find_map(|above| Some(Method::new(above, selector, self.own_body(above, selector)?)))
    }
}

impl Class {
    /// The method that instances run for `selector`, own or inherited. If there is none, the resolver is asked.
    #[track_caller]
    pub fn instance_method(&self, selector: Sel) -> Option<Method> {
        catch_up().or_raise();
        let known = runtime::lock().find_method(self, selector);
        if known.is_none() {
            above::resolve(self.immortal(), selector).or_raise();
        }
        known.or_else(|| runtime::lock().find_method(self, selector))
    }

    /// The method that the class itself runs for `selector`.
    #[track_caller]
    pub fn class_method(&self, selector: Sel) -> Option<Method> {
        self.instance_class().isa().instance_method(selector)
    }

    /// Whether instances have a method for `selector`, or the resolver adds one. Forwarding is not consulted.
    #[track_caller]
    pub fn instances_respond_to(&self, selector: Sel) -> bool {
        catch_up().or_raise();
        if let Some(answer) = self.cached(selector, Query::Answer) {
            return answer.is_some();
        }
        // Only a miss initialises the class, by messaging its resolver.
        if runtime::lock().find_and_keep_hit(self.immortal(), selector) {
            return true;
        }
        self.immortal().lookup(selector).or_raise().is_some()
    }

    /// Adds a method, which may override an inherited one. Add a class method to the metaclass, `class.isa()`.
    ///
    /// # Errors
    /// If the class itself has the method; the colons do not match the arguments; the code expects a receiver that
    /// instances are not; the signature differs from the inherited one; or the selector is reserved, as `release` is.
    pub fn add_method<M>(&self, selector: Sel, method: impl IntoImplementation<M>) -> Result<(), Error> {
        catch_up()?;
        runtime::define(self.immortal(), selector, method.into_pending(), IfDefined::Refuse).map(drop)
    }
}

impl AnyObject {
    /// Whether the object has a method for `selector`, or its resolver adds one. Forwarding is not consulted, and
    /// neither is an override of `respondsToSelector:`.
    #[track_caller]
    pub fn responds_to(&self, selector: Sel) -> bool {
        self.isa().instances_respond_to(selector)
    }
}
