//! What the topics share.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use objc_core::prelude::*;
use objc_core::{Error, ErrorKind};

pub fn subclass(superclass: &Class, name: &str) -> &'static Class {
    ClassPair::allocate(superclass, name).unwrap().register().unwrap()
}

pub fn new(class: &Class) -> Id<AnyObject> {
    msg_send![class, new]
}

/// Checks that `result` failed with this kind, and with a message that holds `text`.
#[track_caller]
pub fn refused<T>(result: Result<T, Error>, kind: ErrorKind, text: &str) {
    let Err(error) = result else { panic!("expected the error `{text}`") };
    assert!(error.kind() == kind && error.to_string().contains(text), "expected {kind:?}: {text}\n   found {error:?}");
}

#[track_caller]
pub fn panic_message<T>(body: impl FnOnce() -> T) -> String {
    let Err(payload) = catch_unwind(AssertUnwindSafe(body)) else { panic!("expected a panic") };
    payload.downcast_ref::<&str>().map_or_else(|| payload.downcast_ref::<String>().unwrap().clone(), |s| (*s).into())
}

thread_local! {
    static EVENTS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

pub fn log(event: impl Into<String>) {
    EVENTS.with_borrow_mut(|events| events.push(event.into()));
}

/// What this thread has logged since it last asked.
pub fn events() -> Vec<String> {
    EVENTS.take()
}

/// Logs its name when it is dropped.
#[derive(Encode)]
pub struct Noisy(pub &'static str);

impl Default for Noisy {
    fn default() -> Self {
        Self("default")
    }
}

impl Drop for Noisy {
    fn drop(&mut self) {
        log(self.0);
    }
}
