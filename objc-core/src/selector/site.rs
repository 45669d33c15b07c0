//! A selector written in source code, interned on first use.

use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicPtr, Ordering};

use super::{Record, Sel};

/// The static behind one `sel!`, `msg_send!` or declared method.
pub struct Site {
    record: AtomicPtr<Record>,
    name: &'static str,
}

impl Site {
    /// A site for the selector with this name.
    pub const fn new(name: &'static str) -> Self {
        Self { record: AtomicPtr::new(ptr::null_mut()), name }
    }

    /// The selector, which the first call registers.
    #[inline]
    pub fn selector(&self) -> Sel {
        self.peek().unwrap_or_else(|| self.register())
    }

    /// The selector, if this site has been used before.
    #[inline(always)]
    pub(crate) fn peek(&self) -> Option<Sel> {
        // Acquire: pairs with the release in `register`.
        NonNull::new(self.record.load(Ordering::Acquire)).map(Sel)
    }

    #[cold]
    fn register(&self) -> Sel {
        let selector = Sel::register(self.name);
        // Release: pairs with the acquire in `peek`.
        self.record.store(selector.0.as_ptr(), Ordering::Release);
        selector
    }
}
