//! Owning an implementation. A closure is counted, and is dropped once no class, handle or call in progress has it.

use std::any::Any;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, Once};
use std::{fmt, mem, ptr};

use super::entry::{Entries, slot_entries};
use super::implementation::{Kind, MethodTypes};
use super::{Arguments, Implementation, Interceptor, MethodBody};
use crate::marshal::{ObjectRef, Return};
use crate::sync::Mutex;

/// An owning reference to an [`Implementation`], which it dereferences to: what
/// [`replace_method`](crate::Class::replace_method) returns.
///
/// It can be called, or installed again. A closure's captures are dropped with the last handle, once no class has the
/// closure and no call of it is in progress.
#[derive(Clone)]
pub struct ImplementationHandle(pub(super) Code);

#[derive(Clone)]
pub(super) enum Code {
    Static(&'static Implementation),
    Counted(Arc<Closure>),
}

pub(super) struct Closure {
    pub(super) implementation: Implementation,
    /// What the implementation's body points at.
    _captures: Arc<dyn Any + Send + Sync>,
    /// Keeping the closure for ever would keep nothing of the user's from being dropped.
    pub(super) may_stay: bool,
    /// Faster entries for a slot than those of any interceptor.
    pub(super) slot_entries: Option<Entries>,
    leaked: Once,
}

// SAFETY: the raw pointers are to functions.
unsafe impl Send for Closure {}
// SAFETY: the raw pointers are to functions.
unsafe impl Sync for Closure {}

impl UnwindSafe for ImplementationHandle {}
impl RefUnwindSafe for ImplementationHandle {}

impl ImplementationHandle {
    /// Keeps the code for the rest of the process, as [`Box::leak`] does.
    pub fn leak(self) -> &'static Implementation {
        static LEAKED: Mutex<Vec<Arc<Closure>>> = Mutex::new(Vec::new());
        match self.0 {
            Code::Static(implementation) => implementation,
            Code::Counted(closure) => {
                closure.leaked.call_once(|| LEAKED.lock().push(Arc::clone(&closure)));
                // SAFETY: the list has a count of the closure, and is never emptied.
                unsafe { &*ptr::from_ref(&closure.implementation) }
            }
        }
    }

    /// The implementation, unless it is one that can be dropped.
    pub(crate) fn as_static(&self) -> Option<&'static Implementation> {
        if let Code::Static(implementation) = self.0 { Some(implementation) } else { None }
    }

    /// Code of any signature, which hands each call to `interceptor`. That may be kept for ever, so its owner empties
    /// it of the user's values.
    pub(crate) fn intercepting(types: MethodTypes, interceptor: Arc<dyn Interceptor>) -> Self {
        Self::of_interceptor(types, interceptor, true)
    }

    /// The same for an interceptor that has the user's values, and is dropped as a closure is.
    pub(crate) fn untyped(types: MethodTypes, interceptor: Arc<dyn Interceptor>) -> Self {
        Self::of_interceptor(types, interceptor, false)
    }

    fn of_interceptor(types: MethodTypes, interceptor: Arc<dyn Interceptor>, may_stay: bool) -> Self {
        let captures = Arc::new(interceptor);
        // SAFETY: the body is an `Arc<dyn Interceptor>`, which the closure keeps beside the implementation.
        let implementation =
            unsafe { Implementation::intercepting(types, Kind::Interceptor, Arc::as_ptr(&captures).cast()) };
        Self::counted(implementation, captures, may_stay, None)
    }

    fn counted(
        implementation: Implementation,
        captures: Arc<dyn Any + Send + Sync>,
        may_stay: bool,
        slot_entries: Option<Entries>,
    ) -> Self {
        let closure = Closure { implementation, _captures: captures, may_stay, slot_entries, leaked: Once::new() };
        Self(Code::Counted(Arc::new(closure)))
    }
}

/// What can be installed as a method: a function, a `Send + Sync` closure, or an existing [`Implementation`].
///
/// A closure takes the receiver first (`&Dog`, or `&Class` for a class method) and writes out each parameter's type.
/// Only this crate implements the trait.
#[diagnostic::on_unimplemented(
    message = "this cannot be a method",
    note = "a method is a `Fn` that takes the receiver, as in `|this: &Dog, n: i32|`, with every type written out",
    note = "it cannot keep a borrowed argument, or the receiver, for `'static`"
)]
pub trait IntoImplementation<Marker> {
    #[doc(hidden)]
    fn __into_handle(self) -> ImplementationHandle;
}

impl<F: MethodBody<This, A, R>, This: ObjectRef, A: Arguments, R: Return> IntoImplementation<(This, A, R)> for F {
    fn __into_handle(self) -> ImplementationHandle {
        // A body without captures needs no memory, however often it is installed.
        if const { size_of::<F>() == 0 && !mem::needs_drop::<F>() } {
            // SAFETY: `self` has no size and nothing to drop, so it lives on at any aligned address.
            let constant = &const { unsafe { Implementation::at::<F, This, A, R>(ptr::dangling()) } };
            return ImplementationHandle(Code::Static(constant));
        }
        let captures = Arc::new(self);
        // SAFETY: the closure keeps its captures beside the implementation.
        let implementation = unsafe { Implementation::at::<F, This, A, R>(Arc::as_ptr(&captures)) };
        ImplementationHandle::counted(implementation, captures, !mem::needs_drop::<F>(), Some(slot_entries::<A, R>()))
    }
}

#[diagnostic::do_not_recommend]
impl IntoImplementation<()> for &'static Implementation {
    fn __into_handle(self) -> ImplementationHandle {
        ImplementationHandle(Code::Static(self))
    }
}

#[diagnostic::do_not_recommend]
impl IntoImplementation<()> for ImplementationHandle {
    fn __into_handle(self) -> Self {
        self
    }
}

impl Deref for ImplementationHandle {
    type Target = Implementation;

    fn deref(&self) -> &Implementation {
        match &self.0 {
            Code::Static(implementation) => implementation,
            Code::Counted(closure) => &closure.implementation,
        }
    }
}

impl PartialEq for ImplementationHandle {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl PartialEq<&Implementation> for ImplementationHandle {
    fn eq(&self, other: &&Implementation) -> bool {
        **self == **other
    }
}

impl Eq for ImplementationHandle {}

impl Hash for ImplementationHandle {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

impl fmt::Debug for ImplementationHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
