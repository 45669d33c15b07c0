//! Replacing and exchanging methods. A change is made in the class that is named, never in one that it inherits from.

use super::chain::Inherited;
use crate::error::{Error, ErrorKind};
use crate::method::{Implementation, IntoImplementation, MessageName};
use crate::object::Class;
use crate::runtime::{self, IfDefined, catch_up};
use crate::selector::Sel;

impl Class {
    /// Gives the class its own method for `selector`, and returns the one of its own that it had. Hooks stay around
    /// the new method. Replace a class method on the metaclass, `class.isa()`.
    ///
    /// A closure is kept for the rest of the process; a [`hook`](Self::hook) is the form that comes off again.
    ///
    /// # Errors
    /// If the signature differs from the current method's, the code expects a receiver that instances are not, or
    /// either method is unsafe.
    pub fn replace_method<M>(
        &self,
        selector: Sel,
        method: impl IntoImplementation<M>,
    ) -> Result<Option<&'static Implementation>, Error> {
        catch_up()?;
        runtime::define(self.immortal(), selector, method.into_pending(), IfDefined::Replace)
    }

    /// Swaps the code of two of the class's methods, own or inherited. Doing it again restores them.
    ///
    /// # Errors
    /// If either is missing or unsafe, or their signatures differ.
    pub fn exchange_methods(&self, first: Sel, second: Sel) -> Result<(), Error> {
        self.exchange_methods_with(first, self.immortal(), second)
    }

    /// Swaps the code of one of this class's methods with one of `other`'s.
    ///
    /// # Errors
    /// As for [`exchange_methods`](Self::exchange_methods); also if either's code expects a receiver that the other
    /// class's instances are not.
    pub fn exchange_methods_with(
        &self,
        selector: Sel,
        other: &'static Class,
        other_selector: Sel,
    ) -> Result<(), Error> {
        let sides = [MessageName(self.immortal(), selector), MessageName(other, other_selector)];
        exchange(sides).map_err(|error| error.during(format_args!("cannot exchange {} and {}", sides[0], sides[1])))
    }
}

fn exchange(sides: [MessageName; 2]) -> Result<(), Error> {
    let [MessageName(class, selector), MessageName(other, other_selector)] = sides;
    let find = |MessageName(class, selector)| {
        runtime::require_unreserved(selector)?;
        class
            .instance_method(selector)
            .ok_or_else(|| class.no_such_method(selector, ErrorKind::NotFound, "there is no such method"))
    };
    loop {
        let methods = [find(sides[0])?, find(sides[1])?];
        methods[0].implementation().require_receivers_of(other)?;
        methods[1].implementation().require_receivers_of(class)?;

        let mut runtime = runtime::lock();
        if sides.map(|MessageName(class, selector)| runtime.find_method(class, selector)) != methods.map(Some) {
            continue;
        }
        runtime.check_install(class, selector, methods[1].implementation())?;
        runtime.check_install(other, other_selector, methods[0].implementation())?;
        // An inherited method moves as a call to the superclass, so that later changes and hooks there still apply.
        // Between a class and its ancestor that call could lead back to itself, so there the code itself moves.
        let [first, second] = methods.map(|method| match method.class() == class || class != other {
            true => method.implementation(),
            false => Implementation::intercepting_for(
                method.implementation(),
                Box::leak(Box::new(Inherited { class, selector: method.selector() })),
            ),
        });
        runtime.install(class, selector, second);
        runtime.install(other, other_selector, first);
        return Ok(());
    }
}
