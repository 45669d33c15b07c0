//! The thread that a confined closure belongs to. Objective-C may release its block anywhere, and the closure then
//! waits here until that thread next makes a block, or ends.

use std::any::Any;
use std::mem;
use std::sync::Arc;
use std::thread::{self, ThreadId};

use objc_core::__abi::Mutex;

pub(super) struct Home {
    thread: ThreadId,
    returned: Mutex<Vec<Returned>>,
}

/// Only its own thread drops one.
struct Returned(mem::ManuallyDrop<Box<dyn Any>>);

// SAFETY: other threads only move it.
unsafe impl Send for Returned {}

struct Resident(Arc<Home>);

impl Drop for Resident {
    fn drop(&mut self) {
        self.0.drop_returned();
    }
}

impl Home {
    fn new() -> Arc<Self> {
        Arc::new(Self { thread: thread::current().id(), returned: Mutex::default() })
    }

    /// This thread's, emptied of what has come back.
    pub(super) fn current() -> Arc<Self> {
        thread_local!(static RESIDENT: Resident = Resident(Home::new()));
        let home = RESIDENT.try_with(|resident| Arc::clone(&resident.0)).unwrap_or_else(|_| Self::new());
        home.drop_returned();
        home
    }

    pub(super) fn is_here(&self) -> bool {
        self.thread == thread::current().id()
    }

    /// Drops a closure of this home's thread, or leaves it for that thread to drop.
    pub(super) fn dispose_of(&self, closure: impl Any) {
        if !self.is_here() {
            self.returned.lock().push(Returned(mem::ManuallyDrop::new(Box::new(closure))));
        }
    }

    /// Called on the home's own thread.
    fn drop_returned(&self) {
        let returned = mem::take(&mut *self.returned.lock());
        drop(Vec::from_iter(returned.into_iter().map(|closure| mem::ManuallyDrop::into_inner(closure.0))));
    }
}
