//! Hooks: typed closures around a method of a class or of one object.

use std::marker::PhantomData;
use std::mem::needs_drop;
use std::ptr::NonNull;
use std::sync::Arc;

use super::body::HookCall;
use super::chain::{HookFunction, cannot_hook, hook_class, hookable_signature};
use super::{Guard, Hook, HookBody, Next, SharedGuard};
use crate::error::{Error, ErrorKind};
use crate::method::Frame;
use crate::object::{AnyObject, Class, ObjectType};
use crate::ownership::Weak;
use crate::selector::Sel;

struct TypedHook<F, Marker>(F, PhantomData<fn(Marker)>);

impl<F: HookBody<Marker>, Marker> Hook for TypedHook<F, Marker> {
    #[inline(always)]
    fn run(&self, receiver: &AnyObject, frame: &mut dyn Frame, next: &Next<'_>) -> Result<(), Error> {
        self.0.__run(HookCall { receiver, frame, next })
    }

    fn as_function(&self) -> Option<&'static HookFunction> {
        let function = &const {
            // SAFETY: a hook has been made, and this is called only if it has no size and nothing to drop.
            (|receiver, frame, next| unsafe { NonNull::<Self>::dangling().as_ref() }.run(receiver, frame, next))
                as HookFunction
        };
        (size_of::<F>() == 0 && !needs_drop::<F>()).then_some(function)
    }
}

/// Checks the closure's types against the method's, which they must equal.
fn checked<F: HookBody<Marker>, Marker>(
    class: &'static Class,
    selector: Sel,
    hook: F,
) -> Result<Arc<TypedHook<F, Marker>>, Error> {
    let (own, receiver) = F::__types();
    let checked = hookable_signature(class, selector).and_then(|method| {
        receiver.require_instances_of(class)?;
        let agree = own.can_replace(method, selector) && method.can_replace(own, selector);
        let message = || format!("the method is `{method}`, but the hook is `{own}`{}", method.advice_for(own));
        agree.then_some(()).ok_or_else(|| Error::new(ErrorKind::TypeMismatch, message()))
    });
    if let Err(error) = checked {
        // Were its captures to panic as the function returns, the error would leak.
        drop(hook);
        return Err(cannot_hook(class, selector)(error));
    }
    Ok(Arc::new(TypedHook(hook, PhantomData)))
}

impl Class {
    /// Wraps a method for this class and the subclasses that inherit it, until the guard is dropped. Hook a class
    /// method on the metaclass, `class.isa()`.
    ///
    /// The newest hook runs first. A subclass's hooks run before its superclass's, and an object's before both.
    ///
    /// ```
    /// # use objc_core::prelude::*;
    /// #[objc_class]
    /// #[derive(Default)]
    /// struct Till;
    ///
    /// #[objc_class]
    /// impl Till {
    ///     #[objc_method]
    ///     fn total(&self, items: u32) -> u32 {
    ///         items * 10
    ///     }
    /// }
    ///
    /// let sale = Till::class().hook(sel!(total:), |_: &Till, original: &dyn Fn(u32) -> u32, items: u32| original(items) / 2)?;
    /// assert_eq!(Till::new().total(3), 15);
    /// drop(sale);
    /// assert_eq!(Till::new().total(3), 30);
    /// # Ok::<(), objc_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such method, it is unsafe, or the closure's types are not the method's.
    pub fn hook<M: 'static>(&self, selector: Sel, hook: impl HookBody<M> + Send + Sync) -> Result<SharedGuard, Error> {
        hook_class(self.immortal(), selector, checked(self.immortal(), selector, hook)?)
    }
}

impl AnyObject {
    /// Wraps a method for this object alone, until the guard is dropped or the object dies. See [`Class::hook`].
    ///
    /// # Errors
    /// As there; also if the object is thread-safe, which takes [`hook_shared`](Self::hook_shared).
    pub fn hook<M: 'static>(&self, selector: Sel, hook: impl HookBody<M>) -> Result<Guard, Error> {
        self.require_confined("hook")?;
        let hook = checked(self.isa().without_generated(), selector, hook)?;
        // SAFETY: the object is confined to this thread.
        unsafe { self.add_hook(selector, hook) }.map(|id| Guard::new(remover(self, id)))
    }

    /// [`hook`](Self::hook) for a thread-safe object.
    ///
    /// # Errors
    /// As for [`Class::hook`]; also if the object is confined, or is a class or tagged pointer, which has no isa of its
    /// own.
    pub fn hook_shared<M: 'static>(
        &self,
        selector: Sel,
        hook: impl HookBody<M> + Send + Sync,
    ) -> Result<SharedGuard, Error> {
        let object = self.require_shared("hook")?;
        let hook = checked(self.isa().without_generated(), selector, hook)?;
        // SAFETY: the closure is `Send + Sync`.
        unsafe { self.add_hook(selector, hook) }.map(|id| SharedGuard::new(remover(object, id)))
    }
}

/// Takes a hook off `object`, if that still lives. It is `Send` if the object's type is.
pub(crate) fn remover<T: ObjectType>(object: &T, id: super::isa::HookId) -> impl FnOnce() + use<T> {
    let object = Weak::from(object);
    move || {
        if let Some(object) = object.upgrade() {
            object.as_object().remove_hook(id);
        }
    }
}
