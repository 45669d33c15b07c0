//! What the topics share. Tests run side by side, so one that changes a class makes its own with `subclass`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use objc_core::prelude::*;
use objc_core::{Error, ErrorKind};

/// What happened, in order.
#[derive(Clone, Default)]
pub struct Log(Arc<Mutex<Vec<String>>>);

impl Log {
    pub fn note(&self, event: impl ToString) {
        let event = event.to_string();
        self.0.lock().unwrap().push(event);
    }

    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap())
    }

    pub fn is_empty(&self) -> bool {
        self.0.lock().unwrap().is_empty()
    }

    /// A value that notes `name` when it is dropped.
    pub fn token(&self, name: &'static str) -> Token {
        Token { log: self.clone(), name }
    }
}

#[derive(Encode)]
pub struct Token {
    pub log: Log,
    pub name: &'static str,
}

impl Drop for Token {
    fn drop(&mut self) {
        self.log.note(self.name);
    }
}

/// A confined object that notes its end.
#[objc_class]
pub struct Tracked {
    pub token: Token,
}

pub fn tracked(log: &Log, name: &'static str) -> Id<Tracked> {
    Id::new(TrackedIvars { token: log.token(name) })
}

/// A thread-safe object that notes its end.
#[objc_class(thread_safe)]
pub struct SharedTracked {
    pub token: Token,
}

pub fn shared_tracked(log: &Log, name: &'static str) -> Id<SharedTracked> {
    Id::new(SharedTrackedIvars { token: log.token(name) })
}

/// Runs a closure when it is dropped.
pub struct OnDrop<F: FnMut()>(pub F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}

pub fn pair(superclass: &'static Class) -> ClassPair {
    static MADE: AtomicUsize = AtomicUsize::new(0);
    ClassPair::allocate(superclass, &format!("Scratch{}", MADE.fetch_add(1, Ordering::Relaxed))).unwrap()
}

pub fn subclass(superclass: &'static Class) -> &'static Class {
    pair(superclass).register().unwrap()
}

pub fn instance<T: ObjectType>(class: &'static Class) -> Id<T> {
    class.instantiate().unwrap().downcast().unwrap()
}

/// Asserts that `result` is an error of this kind, whose message has each of `parts`.
#[track_caller]
pub fn assert_refused<T>(result: Result<T, Error>, kind: ErrorKind, parts: &[&str]) {
    let Err(error) = result else { panic!("it succeeded, but should fail with {kind:?}") };
    let message = error.to_string();
    assert!(error.kind() == kind && parts.iter().all(|part| message.contains(part)), "{error:?}");
}

/// Asserts that `body` panics with a message that has `part`.
#[track_caller]
pub fn assert_panics<R>(part: &str, body: impl FnOnce() -> R) {
    let Err(panic) = catch_unwind(AssertUnwindSafe(body)) else { panic!("it returned, but should panic") };
    let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    assert!(message.is_some_and(|message| message.contains(part)), "{message:?}");
}
