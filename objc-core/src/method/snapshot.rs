//! A class's method, as a lookup gives it out.

use std::fmt;

use super::{Implementation, ImplementationHandle, MessageName, Signature};
use crate::object::Class;
use crate::selector::Sel;

/// A method as it was when it was looked up.
///
/// ```
/// # use objc_core::prelude::*;
/// let method = NSString::class().instance_method(sel!(isProxy)).unwrap();
/// assert_eq!(method.class(), NSObject::class());
/// assert_eq!(method.signature().to_string(), "fn() -> bool");
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Method {
    class: &'static Class,
    selector: Sel,
    code: ImplementationHandle,
}

impl Method {
    /// The caller holds the runtime lock, under which it found `body`.
    pub(crate) fn new(class: &'static Class, selector: Sel, body: &'static Implementation) -> Self {
        Self { class, selector, code: body.handle() }
    }

    /// The class or metaclass that holds it.
    pub fn class(&self) -> &'static Class {
        self.class
    }

    /// Its selector.
    pub fn selector(&self) -> Sel {
        self.selector
    }

    /// Its code, without any hooks, for as long as the handle is kept.
    pub fn handle(&self) -> &ImplementationHandle {
        &self.code
    }

    /// Its code for the rest of the process. The captures of a closure are then never dropped.
    pub fn implementation(&self) -> &'static Implementation {
        self.code.clone().leak()
    }

    /// Its Rust types.
    pub fn signature(&self) -> &'static Signature {
        self.code.signature()
    }

    /// The type encoding that clang would give it, such as `i24@0:8q16`.
    pub fn type_encoding(&self) -> String {
        self.code.objc_types().map_or_else(|| self.signature().type_encoding(), |types| types.to_string_lossy().into())
    }
}

impl fmt::Debug for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", MessageName(self.class, self.selector), self.signature())
    }
}
