//! The class that most tests observe, and ways to record what happens.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use objc_core::prelude::*;
use objc_core::{Guard, Return};

#[objc_class]
#[derive(Default)]
pub struct Person {
    #[objc_property]
    pub age: Cell<u32>,
    #[objc_property]
    first_name: RefCell<String>,
    #[objc_property]
    friend: RefCell<Option<Id<Person>>>,
    #[objc_property]
    belonging: RefCell<Option<Id<AnyObject>>>,
}

pub fn person(age: u32) -> Id<Person> {
    Id::new(PersonIvars { age: age.into(), ..Default::default() })
}

pub fn is_substituted(object: &AnyObject) -> bool {
    object.isa() != object.class()
}

pub struct Log<T>(Rc<RefCell<Vec<T>>>);

impl<T> Default for Log<T> {
    fn default() -> Self {
        Self(Rc::default())
    }
}

impl<T> Clone for Log<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Log<T> {
    pub fn push(&self, entry: T) {
        self.0.borrow_mut().push(entry);
    }

    /// What has happened since the last call.
    pub fn take(&self) -> Vec<T> {
        self.0.take()
    }

    /// Whether a closure still holds a clone.
    pub fn is_captured(&self) -> bool {
        Rc::strong_count(&self.0) > 1
    }
}

/// Logs the old and new value of each change.
pub fn watch<T: Return + Clone>(object: &AnyObject, path: &str) -> (Log<(T, T)>, Guard) {
    let log = Log::default();
    let writer = log.clone();
    (
        log,
        object.observe(path, move |change: &Change<T>| writer.push((change.old.clone(), change.new.clone()))).unwrap(),
    )
}

pub fn refusal<T: Return>(object: &AnyObject, path: &str) -> objc_core::Error {
    object.observe(path, |_: &Change<T>| {}).unwrap_err()
}

pub fn panic_message(action: impl FnOnce()) -> String {
    let payload = catch_unwind(AssertUnwindSafe(action)).expect_err("it panics");
    payload.downcast_ref::<String>().cloned().unwrap_or_else(|| payload.downcast_ref::<&str>().unwrap().to_string())
}

/// Runs `test` with so little stack that recursion as deep as its data would overflow.
pub fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(256 << 10).spawn(test).unwrap().join().unwrap();
}
