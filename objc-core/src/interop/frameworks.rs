//! What safe code may do with the classes of an external Foundation, and of the other libraries beside it.
//!
//! Many are private, abstract or singletons, and trust their callers to know. Linking a library cannot vouch for them
//! all, so it takes a declaration of each that Rust is to make or change.

use super::external::{has_external_root, is_builtin, stands_for_builtin};
use crate::error::{Error, ErrorKind};
use crate::method::is_being_made_by_c;
use crate::object::{AnyObject, Class, Flags};
use crate::registry::Runtime;
use crate::selector::Sel;

impl Class {
    /// The nearest class that has any of `flags`, under an external Foundation.
    #[inline]
    pub(super) fn nearest_in_framework(&self, flags: Flags) -> Option<&'static Class> {
        let mut ancestors = self.ancestors().take_while(|above| above.has(Flags::HAS_OBJC));
        ancestors.find(|above| above.has(flags)).filter(|_| has_external_root())
    }

    /// Whether a library compiled this very class, even if a built-in type stands for it.
    fn is_from_library(&self) -> bool {
        self.has(Flags::IN_LIBRARY) || stands_for_builtin(self)
    }

    /// Whether this is a built-in class like the strings', whose subclasses tell the library what an instance holds.
    fn is_abstract_builtin(&self) -> bool {
        let has_no_fields = || self.lineage().last().is_some_and(|own| own.declaration.layout.size() == 0);
        self.superclass().is_some() && stands_for_builtin(self) && has_no_fields()
    }
}

/// Fails unless a declaration vouches for sending `alloc` or `new` to the class.
#[inline]
pub(crate) fn require_vouched(class: &Class) -> Result<(), Error> {
    let abstract_base =
        || class.nearest_in_framework(Flags::OBJC).filter(|base| base.is_abstract_builtin() && !is_builtin(class));
    match abstract_base().or_else(|| class.nearest_in_framework(Flags::IN_LIBRARY | Flags::DECLARED_FOREIGN)) {
        Some(undeclared) if !undeclared.has(Flags::DECLARED_FOREIGN) && !is_being_made_by_c(class) => {
            Err(refusal(class, format_args!("{undeclared} needs an `unsafe(foreign)` declaration first")))
        }
        _ => Ok(()),
    }
}

/// Which objects a change to a method affects.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    OneObject,
    Class,
}

impl Runtime {
    /// Fails unless safe code may put its own in the way of a message.
    ///
    /// A library trusts the answers of its own methods, such as a string's length. It also sends them to objects that
    /// are half built, or that it is about to free whoever holds them.
    #[inline]
    pub(crate) fn require_open_to_rust(&mut self, class: &Class, selector: Sel, reach: Reach) -> Result<(), Error> {
        let own = class.instance_class().without_generated();
        if !own.has(Flags::HAS_OBJC) || !has_external_root() {
            return Ok(());
        }
        let Some(base) = self.undeclared_base(own, reach).filter(|_| self.is_from_library(class, selector)) else {
            return Ok(());
        };
        let message =
            format!("the library relies on this method, so {base} needs an `unsafe(foreign)` declaration first");
        Err(Error::new(ErrorKind::UnsafeMethod, message))
    }

    /// The library's class that a change to `class` would affect, unless a declaration vouches for that.
    pub(super) fn undeclared_base(&self, class: &Class, reach: Reach) -> Option<&'static Class> {
        let base = class.ancestors().find(|above| above.is_from_library())?;
        let is_affected =
            base.has(Flags::IN_LIBRARY) || base.is_abstract_builtin() || base == class && reach == Reach::Class;
        // The Foundation's categories are attached before the declarations are bound.
        let is_declared = |class: &Class| {
            class.has(Flags::DECLARED_FOREIGN)
                || self.declarations.foreign.iter().any(|waiting| waiting.declaration.name == class.name())
        };
        // A root's declaration speaks only for the root.
        let mut may_vouch = class.ancestors().filter(|above| *above == base || above.superclass().is_some());
        (is_affected && !may_vouch.any(is_declared)).then_some(base)
    }

    /// Whether a library's class, from `class` up, came with a method for the selector, as opposed to Rust adding one.
    fn is_from_library(&mut self, class: &Class, selector: Sel) -> bool {
        class.ancestors().filter(|above| above.instance_class().is_from_library()).any(|above| {
            let entry = self.tables(above).methods.get(&selector);
            entry.is_some_and(|entry| entry.is_own || entry.body.is_some_and(|body| body.objc_types().is_some()))
        })
    }
}

/// Fails unless an instance may be made without any message.
#[inline]
pub(crate) fn require_instantiable(class: &Class) -> Result<(), Error> {
    if class.has(Flags::IN_LIBRARY) && has_external_root() {
        return Err(refusal(class, format_args!("a library's class must be sent `alloc` and an `init`")));
    }
    require_vouched(class)
}

#[cold]
fn refusal(class: &Class, reason: std::fmt::Arguments<'_>) -> Error {
    Error::new(ErrorKind::UnsafeMethod, format!("cannot allocate {class}: {reason}"))
}

/// Whether the same library code looks after the instances of both.
pub(crate) fn have_one_framework_class(first: &Class, second: &Class) -> bool {
    first.nearest_in_framework(Flags::IN_LIBRARY) == second.nearest_in_framework(Flags::IN_LIBRARY)
}

/// Whether the object is a library's that decides for itself when it is released, as those that all threads share do.
pub(crate) fn may_be_singleton(object: &AnyObject) -> bool {
    let class = object.class();
    class.has(Flags::IN_LIBRARY)
        && has_external_root()
        && if class.has(Flags::HEADERLESS) {
            object.retain_count().is_none()
        } else {
            class.has(Flags::COUNTS_BY_MESSAGE)
        }
}
