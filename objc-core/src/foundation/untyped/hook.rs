//! Wrapping a method in a closure over values.

use std::fmt::Display;
use std::sync::Arc;

use super::confined::Confined;
use super::{failure, require_values, run_with_values};
use crate::error::Error;
use crate::foundation::invoke::call_with_values;
use crate::hooks::{Guard, Hook, Next, SharedGuard, cannot_hook, hook_class, hookable_signature, remover};
use crate::marshal::Value;
use crate::method::{Frame, MessageName, Signature};
use crate::object::{AnyObject, Class};
use crate::selector::Sel;

/// What is under an untyped hook. An `Err` that the method returns is a value here, for the hook to return in turn.
type Original<'a> = &'a dyn Fn(Vec<Value>) -> Result<Value, Error>;

struct UntypedHook<F> {
    signature: &'static Signature,
    body: F,
}

impl<F: Fn(&AnyObject, Original<'_>, Vec<Value>) -> Result<Value, E>, E: Display + 'static> Hook for UntypedHook<F> {
    fn run(&self, receiver: &AnyObject, frame: &mut dyn Frame, next: &Next<'_>) -> Result<(), Error> {
        let name = MessageName::of(receiver, next.selector);
        let original =
            |arguments| call_with_values(name, self.signature, arguments, &mut |frame| next.call(receiver, frame));
        run_with_values(frame, name, self.signature, |arguments| {
            (self.body)(receiver, &original, arguments).map_err(failure)
        })
    }
}

fn checked<F>(class: &'static Class, selector: Sel, body: F) -> Result<Arc<UntypedHook<F>>, Error> {
    let signature = hookable_signature(class, selector).and_then(|own| require_values(own).map(|()| own));
    Ok(Arc::new(UntypedHook { signature: signature.map_err(cannot_hook(class, selector))?, body }))
}

impl Class {
    /// [`hook`](Self::hook) with a closure over values, which stays on this thread. Sends fail as they do for an
    /// [untyped method](Self::define_untyped_method).
    ///
    /// ```
    /// # use objc_core::{Value, prelude::*};
    /// #[objc_class]
    /// #[derive(Default)]
    /// struct Echo;
    ///
    /// #[objc_class]
    /// impl Echo {
    ///     #[objc_method]
    ///     fn say(&self, text: &str) -> String {
    ///         text.into()
    ///     }
    /// }
    ///
    /// let _guard = Echo::class().hook_untyped(sel!(say:), |_, original, arguments| {
    ///     original(arguments).map(|said| Value::from(format!("{said}!")))
    /// })?;
    /// assert_eq!(Echo::new().say("hello"), "hello!");
    /// # Ok::<(), objc_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such method, it is unsafe, or it borrows what no value can stand for.
    pub fn hook_untyped<E: Display + 'static>(
        &self,
        selector: Sel,
        hook: impl Fn(&AnyObject, Original<'_>, Vec<Value>) -> Result<Value, E> + 'static,
    ) -> Result<Guard, Error> {
        let hook = Confined::new(hook);
        self.hook_untyped_shared(selector, move |this, original, arguments| {
            hook.get()?(this, original, arguments).map_err(failure)
        })
        .map(Guard::from)
    }

    /// [`hook_untyped`](Self::hook_untyped) with a closure that any thread may call.
    ///
    /// # Errors
    /// As there.
    pub fn hook_untyped_shared<E: Display + 'static>(
        &self,
        selector: Sel,
        hook: impl Fn(&AnyObject, Original<'_>, Vec<Value>) -> Result<Value, E> + Send + Sync + 'static,
    ) -> Result<SharedGuard, Error> {
        hook_class(self.immortal(), selector, checked(self.immortal(), selector, hook)?)
    }
}

impl AnyObject {
    /// [`Class::hook_untyped`] for this object alone, which may be thread-safe.
    ///
    /// # Errors
    /// As there; also for a class or tagged pointer, which has no isa of its own.
    pub fn hook_untyped<E: Display + 'static>(
        &self,
        selector: Sel,
        hook: impl Fn(&Self, Original<'_>, Vec<Value>) -> Result<Value, E> + 'static,
    ) -> Result<Guard, Error> {
        if self.is_thread_safe() {
            let hook = Confined::new(hook);
            let shared = self.hook_untyped_shared(selector, move |this, original, arguments| {
                hook.get()?(this, original, arguments).map_err(failure)
            });
            return shared.map(Guard::from);
        }
        let hook = checked(self.isa().without_generated(), selector, hook)?;
        // SAFETY: the object is confined to this thread.
        unsafe { self.add_hook(selector, hook) }.map(|id| Guard::new(remover(self, id)))
    }

    /// [`Class::hook_untyped_shared`] for this thread-safe object alone.
    ///
    /// # Errors
    /// As for [`hook_untyped`](Self::hook_untyped); also if the object is confined.
    pub fn hook_untyped_shared<E: Display + 'static>(
        &self,
        selector: Sel,
        hook: impl Fn(&Self, Original<'_>, Vec<Value>) -> Result<Value, E> + Send + Sync + 'static,
    ) -> Result<SharedGuard, Error> {
        let object = self.require_shared("hook_untyped")?;
        let hook = checked(self.isa().without_generated(), selector, hook)?;
        // SAFETY: the closure is `Send + Sync`.
        unsafe { self.add_hook(selector, hook) }.map(|id| SharedGuard::new(remover(object, id)))
    }
}
