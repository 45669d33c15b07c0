//! What only `libobjc` can do, and what the runtime does without it.

use std::panic::{self, AssertUnwindSafe};
use std::sync::OnceLock;

use crate::error::Error;
use crate::method::{Imp, Implementation, Signature};
use crate::object::Class;
use crate::registry;
use crate::selector::Sel;
use crate::sync::fork;

/// The functions that `libobjc` gives the runtime as it starts.
pub struct Libobjc {
    /// Makes an error reach a caller in C.
    pub throw: fn(Error) -> !,
    /// Runs the function, and swallows any Objective-C exception that leaves it.
    pub catch: fn(&mut dyn FnMut()),
    /// The function through which C calls a Rust method. It runs under the runtime lock.
    pub imp_for_rust_method: fn(&'static Implementation, Sel) -> Imp,
    /// The function through which Rust calls an Objective-C method that it has types for. It runs under that lock too.
    pub imp_for_rust_sender: fn(Imp, Sel, &Signature) -> Imp,
    /// Has this thread's pools drained as it ends, but not as the process exits.
    pub drain_at_thread_exit: fn(),
    /// Tells C that the methods which it has cached may be out of date. It runs under the runtime lock.
    pub advance_cache_version: fn(),
    /// Defines any methods that the loader has put off, of a class that is about to be initialised and of those above
    /// it.
    pub require_methods: fn(&'static Class),
}

static LIBOBJC: OnceLock<Libobjc> = OnceLock::new();

impl Libobjc {
    /// Hands the functions to the runtime.
    ///
    /// # Safety
    /// Each function that `imp_for_rust_method` returns runs that method, and has its C types. So it is with
    /// `imp_for_rust_sender`.
    pub unsafe fn connect(self) {
        LIBOBJC.get_or_init(|| self);
    }
}

#[cold]
pub(crate) fn throw(error: Error) -> ! {
    LIBOBJC.get().map_or(Error::raise as fn(Error) -> !, |libobjc| libobjc.throw)(error)
}

/// Runs the user's code while the thread is already unwinding, when a second panic or exception would abort.
pub(crate) fn contain(mut body: impl FnMut()) {
    _ = panic::catch_unwind(AssertUnwindSafe(|| match LIBOBJC.get() {
        Some(libobjc) => (libobjc.catch)(&mut body),
        None => body(),
    }));
}

/// The function that C calls for `method`.
pub(crate) fn imp_of(method: &'static Implementation, selector: Sel) -> Option<Imp> {
    let libobjc = LIBOBJC.get().filter(|_| method.objc_imp(selector).is_none());
    libobjc.map_or(method.imp(), |libobjc| Some((libobjc.imp_for_rust_method)(method, selector)))
}

/// The function that Rust calls for the Objective-C method `imp`.
pub(super) fn imp_for_rust_sender(imp: Imp, selector: Sel, signature: &Signature) -> Imp {
    LIBOBJC.get().map_or(imp, |libobjc| (libobjc.imp_for_rust_sender)(imp, selector, signature))
}

pub(crate) fn advance_cache_version() {
    if let Some(libobjc) = LIBOBJC.get() {
        (libobjc.advance_cache_version)();
    }
}

pub(crate) fn require_methods(class: &'static Class) {
    if let Some(libobjc) = LIBOBJC.get() {
        (libobjc.require_methods)(class);
    }
}

/// Says whether `libobjc` will see to it.
pub(crate) fn drain_at_thread_exit() -> bool {
    LIBOBJC.get().map(|libobjc| (libobjc.drain_at_thread_exit)()).is_some()
}

/// Keeps other threads out of the runtime's locks. Call the result after the fork, with whether this is the child.
pub fn prepare_to_fork() -> impl FnOnce(bool) {
    let exclusion = fork::exclude_other_threads();
    move |is_child| {
        drop(exclusion);
        if is_child {
            registry::forget_other_threads();
        }
    }
}
