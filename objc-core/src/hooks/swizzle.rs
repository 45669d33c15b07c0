//! Replacing and exchanging methods. A change is made in the class that is named, never in one that it inherits from.

use std::any::Any;
use std::sync::Arc;

use super::chain::Inherited;
use crate::error::{Error, ErrorKind};

use crate::method::{Implementation, ImplementationHandle, IntoImplementation, MessageName};
use crate::object::Class;
use crate::registry::{self, IfDefined, Runtime, register_pending_classes};
use crate::selector::Sel;

impl Class {
    /// Gives the class its own method for `selector`, and returns the one of its own that it had. Hooks stay around
    /// the new method. Replace a class method on the metaclass, `class.isa()`.
    ///
    /// A closure that has been replaced is dropped with the handle that this returns, or when the last call of it ends.
    ///
    /// ```
    /// # use objc_core::prelude::*;
    /// #[objc_class]
    /// #[derive(Default)]
    /// struct Die;
    ///
    /// #[objc_class]
    /// impl Die {
    ///     #[objc_method]
    ///     fn roll(&self) -> u8 {
    ///         4
    ///     }
    /// }
    ///
    /// let die = Die::new();
    /// let original = Die::class().replace_method(sel!(roll), |_: &Die| 6_u8)?.expect("it had one");
    /// assert_eq!(die.roll(), 6);
    /// assert_eq!(original.call::<(), u8>(&die, sel!(roll), ())?, 4);
    /// # Ok::<(), objc_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the signature differs from the current method's, the code expects a receiver that instances are not, or
    /// either method is unsafe.
    pub fn replace_method<M>(
        &self,
        selector: Sel,
        method: impl IntoImplementation<M>,
    ) -> Result<Option<ImplementationHandle>, Error> {
        register_pending_classes()?;
        registry::define(self.immortal(), selector, method.__into_handle(), IfDefined::Replace)
    }

    /// Swaps the code of two of the class's methods, own or inherited. Doing it again restores them.
    ///
    /// # Errors
    /// If either is missing or unsafe, or their signatures differ.
    pub fn exchange_methods(&self, first: Sel, second: Sel) -> Result<(), Error> {
        self.exchange_methods_with(first, self, second)
    }

    /// Swaps the code of one of this class's methods with one of `other`'s.
    ///
    /// # Errors
    /// As for [`exchange_methods`](Self::exchange_methods); also if either's code expects a receiver that the other
    /// class's instances are not.
    pub fn exchange_methods_with(&self, selector: Sel, other: &Class, other_selector: Sel) -> Result<(), Error> {
        let sides = [MessageName(self.immortal(), selector), MessageName(other.immortal(), other_selector)];
        exchange(sides).map_err(|error| error.during(format_args!("cannot exchange {} and {}", sides[0], sides[1])))
    }
}

fn exchange(sides: [MessageName; 2]) -> Result<(), Error> {
    let [MessageName(class, selector), MessageName(other, other_selector)] = sides;
    register_pending_classes()?;
    if class == other && registry::lock().exchange_alike(class, [selector, other_selector]) {
        return Ok(());
    }
    let find = |MessageName(class, selector)| {
        registry::require_unreserved(selector).and_then(|()| Class::require_own(class))?;
        class
            .instance_method(selector)
            .ok_or_else(|| class.no_such_method(selector.name(), ErrorKind::NotFound, "there is no such method"))
    };
    loop {
        let methods = [find(sides[0])?, find(sides[1])?];
        let moving = |runtime: &mut Runtime| {
            [(0, other), (1, class)].map(|(side, to)| portable(runtime, methods[side].handle(), to))
        };
        let code = moving(&mut registry::lock());
        code[0].require_receivers_of(other)?;
        code[1].require_receivers_of(class)?;

        let mut runtime = registry::lock();
        let is_current =
            |side: usize| runtime.find_method(sides[side].0, sides[side].1).as_ref() == Some(&methods[side]);
        if !(0..2).all(is_current) || moving(&mut runtime) != code {
            continue;
        }
        runtime.check_install(class, selector, &code[1])?;
        runtime.check_install(other, other_selector, &code[0])?;
        // An inherited method moves as a call to the superclass, so that later changes and hooks there still apply.
        let [first, second] = [0, 1].map(|side| match class == other && methods[side].class() != class {
            true => {
                let inherited = Arc::new(Inherited { class, selector: methods[side].selector() });
                ImplementationHandle::intercepting(code[side].types(), inherited)
            }
            false => code[side].clone(),
        });
        runtime.install(class, selector, second);
        runtime.install(other, other_selector, first);
        return Ok(());
    }
}

/// `code`, fit to be installed in `destination`. A call to the superclass means nothing outside its own class, and in
/// an ancestor would lead back to itself, so it gives way to the code that it reaches.
pub(crate) fn portable(
    runtime: &mut Runtime,
    code: &ImplementationHandle,
    destination: &Class,
) -> ImplementationHandle {
    let call_of = |code: &Implementation| (code.interceptor()? as &dyn Any).downcast_ref::<Inherited>().copied();
    let mut code = code.clone();
    if call_of(&code).is_some_and(|call| call.class == destination) {
        return code;
    }
    while let Some(Inherited { class, selector }) = call_of(&code)
        && let Some(method) = class.superclass().and_then(|above| runtime.find_method(above, selector))
    {
        code = method.handle().clone();
    }
    code
}
