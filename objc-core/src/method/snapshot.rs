//! A class's method, as a lookup gives it out.

use std::fmt;

use super::{Implementation, MessageName, Signature};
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
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Method {
    class: &'static Class,
    selector: Sel,
    implementation: &'static Implementation,
}

impl Method {
    pub(crate) fn new(class: &'static Class, selector: Sel, implementation: &'static Implementation) -> Self {
        Self { class, selector, implementation }
    }

    /// The class or metaclass that holds it.
    pub fn class(&self) -> &'static Class {
        self.class
    }

    /// Its selector.
    pub fn selector(&self) -> Sel {
        self.selector
    }

    /// Its code, without any hooks.
    pub fn implementation(&self) -> &'static Implementation {
        self.implementation
    }

    /// Its Rust types.
    pub fn signature(&self) -> &'static Signature {
        self.implementation.signature()
    }

    /// The type encoding that clang would give it, such as `i24@0:8q16`.
    pub fn type_encoding(&self) -> String {
        let compiled = self.implementation.objc_types();
        compiled.map_or_else(|| self.signature().type_encoding(), |types| types.to_string_lossy().into())
    }
}

impl fmt::Debug for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", MessageName(self.class, self.selector), self.signature())
    }
}
