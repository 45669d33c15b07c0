//! Asking a class about its methods, and adding to them.

use super::resolve::resolve;
use crate::error::{Error, OrRaise};
use crate::method::{IntoImplementation, Method};
use crate::object::{AnyObject, Class};
use crate::registry::{self, IfDefined, Query, register_pending_classes};
use crate::selector::Sel;

impl Class {
    /// The method that instances run for `selector`, own or inherited. If there is none, the resolver is asked.
    ///
    /// # Panics
    /// If the class cannot be initialised, as when initialisers on two threads wait for each other.
    #[track_caller]
    pub fn instance_method(&self, selector: Sel) -> Option<Method> {
        let known = registry::current().find_method(self, selector);
        if known.is_none() {
            resolve(self.immortal(), selector).or_raise();
        }
        known.or_else(|| registry::lock().find_method(self, selector))
    }

    /// The method that the class itself runs for `selector`.
    ///
    /// # Panics
    /// As [`instance_method`](Self::instance_method) does.
    #[track_caller]
    pub fn class_method(&self, selector: Sel) -> Option<Method> {
        self.instance_class().isa().instance_method(selector)
    }

    /// Whether instances have a method for `selector`, or the resolver adds one. Forwarding is not consulted.
    ///
    /// # Panics
    /// As [`instance_method`](Self::instance_method) does.
    #[track_caller]
    pub fn instances_respond_to(&self, selector: Sel) -> bool {
        register_pending_classes().or_raise();
        if let Some(found) = self.cached(selector, Query::Method) {
            return found.is_some();
        }
        // Only a miss initialises the class, by messaging its resolver.
        if registry::lock().find_and_cache_hit(self.immortal(), selector) {
            return true;
        }
        self.immortal().lookup(selector).or_raise().is_some()
    }

    /// Adds a method, which may override an inherited one. Add a class method to the metaclass, `class.isa()`.
    ///
    /// ```
    /// # use objc_core::prelude::*;
    /// NSString::class().add_method(sel!(isLongerThan:), |this: &NSString, limit: usize| this.length() > limit)?;
    /// let is_longer: bool = msg_send![NSString::from_str("four"), isLongerThan: 3_usize];
    /// assert!(is_longer);
    /// # Ok::<(), objc_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the class itself has the method; the colons do not match the arguments; the code expects a receiver that
    /// instances are not; the signature differs from the inherited one; or the selector is reserved, as `release` is.
    pub fn add_method<M>(&self, selector: Sel, method: impl IntoImplementation<M>) -> Result<(), Error> {
        register_pending_classes()?;
        registry::define(self.immortal(), selector, method.__into_handle(), IfDefined::Refuse).map(drop)
    }
}

impl AnyObject {
    /// Whether the object has a method for `selector`, or its resolver adds one. Forwarding is not consulted, and
    /// neither is an override of `respondsToSelector:`.
    ///
    /// # Panics
    /// As [`Class::instance_method`] does.
    #[track_caller]
    pub fn responds_to(&self, selector: Sel) -> bool {
        self.ask_isa(|isa| isa.instances_respond_to(selector))
    }
}
