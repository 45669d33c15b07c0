//! The run-time form of an object type: which classes it admits.

use std::any::TypeId;
use std::panic::{RefUnwindSafe, UnwindSafe};

use super::types::storage;
use super::{AnyObject, Class, ClassType, Flags, StaticClass};
use crate::error::{Error, ErrorKind, type_name};

/// Admitting a class implies admitting its subclasses, so a check made when a method is installed holds for every
/// receiver that it can meet.
#[derive(Clone, Copy)]
pub struct Constraint {
    test: Test,
    id: TypeId,
    name: fn() -> String,
}

#[derive(Clone, Copy)]
enum Test {
    Any,
    /// The class at this position of the lineage is the declared one.
    Declared {
        class: &'static StaticClass,
        position: usize,
    },
    /// The lineage has the declared class, at a position that depends on its Objective-C ancestors.
    BelowForeign(&'static StaticClass),
    /// The class descends from the Objective-C one that this declares.
    Foreign(&'static StaticClass),
    /// The class descends from this one, for which a method was compiled.
    Below(&'static Class),
    Flag(Flags),
    /// Conformance to the protocol with this name.
    Protocol(fn(&'static Class) -> bool, fn() -> &'static str),
}

impl Constraint {
    pub(super) const ANY: Self = Self::new::<AnyObject>(Test::Any);

    const fn new<T: ?Sized + 'static>(test: Test) -> Self {
        Self { test, id: TypeId::of::<T>(), name: type_name::<T> }
    }

    pub(super) const fn declared<T: ClassType>() -> Self {
        let class = storage::<T>();
        Self::new::<T>(if T::IS_FOREIGN {
            Test::Foreign(class)
        } else if T::HAS_FOREIGN {
            Test::BelowForeign(class)
        } else {
            Test::Declared { class, position: T::HEIGHT - 1 }
        })
    }

    pub(crate) const fn below(class: &'static Class) -> Self {
        Self::new::<AnyObject>(Test::Below(class))
    }

    pub(crate) const fn flagged<T: 'static>(flag: Flags) -> Self {
        Self::new::<T>(Test::Flag(flag))
    }

    pub(crate) const fn conforming<T: ?Sized + 'static>(
        test: fn(&'static Class) -> bool,
        protocol_name: fn() -> &'static str,
    ) -> Self {
        Self::new::<T>(Test::Protocol(test, protocol_name))
    }

    /// The declared class that this asks for. Builds no class.
    pub(crate) fn class(&self) -> Option<&'static StaticClass> {
        match self.test {
            Test::Declared { class, .. } | Test::BelowForeign(class) | Test::Foreign(class) => Some(class),
            _ => None,
        }
    }

    /// That class's run-time name.
    pub(crate) fn class_name(&self) -> Option<&'static str> {
        self.class().map(|class| class.declaration.name)
    }

    /// The run-time name of the protocol that this asks for.
    pub(crate) fn protocol_name(&self) -> Option<&'static str> {
        if let Test::Protocol(_, name) = self.test { Some(name()) } else { None }
    }

    #[inline(always)]
    pub(crate) fn admits(&self, object: &AnyObject) -> bool {
        matches!(self.test, Test::Any) || self.admits_instances_of(object.isa())
    }

    /// The same for a constraint that the compiler may not see. Only the usual test is inlined.
    #[inline(always)]
    pub(crate) fn admits_at_run_time(&self, object: &AnyObject) -> bool {
        if let Test::Declared { class, position } = self.test {
            has_in_lineage(object.isa(), class, position)
        } else {
            self.is_any() || self.admits_otherwise(object)
        }
    }

    #[inline(never)]
    fn admits_otherwise(&self, object: &AnyObject) -> bool {
        self.admits(object)
    }

    #[inline(always)]
    pub(crate) fn admits_instances_of(&self, isa: &'static Class) -> bool {
        match self.test {
            Test::Declared { class, position } => has_in_lineage(isa, class, position),
            Test::BelowForeign(class) => isa.lineage().iter().any(|above| above.is_same_class(class)),
            Test::Foreign(class) => class.built().is_some_and(|class| !isa.is_metaclass() && isa.is_subclass_of(class)),
            Test::Below(class) => isa.is_subclass_of(class),
            Test::Any => true,
            Test::Flag(flag) => isa.has(flag),
            Test::Protocol(test, _) => test(isa),
        }
    }

    /// Whether every object that `other` admits is known to be admitted here. Builds no class.
    pub(crate) fn includes(&self, other: &Self) -> bool {
        match (self.class(), other.class()) {
            _ if matches!(self.test, Test::Any) => true,
            (Some(ancestor), Some(class)) => {
                std::iter::successors(Some(class), |c| c.declaration.superclass).any(|c| c.is_same_class(ancestor))
            }
            _ => self == other,
        }
    }

    #[inline(always)]
    pub(crate) const fn is_any(&self) -> bool {
        matches!(self.test, Test::Any)
    }

    pub(crate) const fn is_class_object(&self) -> bool {
        matches!(self.test, Test::Flag(flags) if flags.contains(Flags::METACLASS))
    }

    /// Fails unless code with this receiver type can be given any instance of `class`.
    #[inline]
    pub(crate) fn require_instances_of(&self, class: &'static Class) -> Result<(), Error> {
        if self.admits_instances_of(class) { Ok(()) } else { Err(self.wrong_receiver(class)) }
    }

    #[cold]
    fn wrong_receiver(&self, class: &Class) -> Error {
        let expected = if let Test::Below(own) = self.test { own.name().into() } else { (self.name)() };
        let found = class.describe_instance();
        Error::new(
            ErrorKind::TypeMismatch,
            format!("the code expects a receiver of type `{expected}`, and would get {found}"),
        )
    }
}

#[inline(always)]
fn has_in_lineage(isa: &Class, class: &'static StaticClass, position: usize) -> bool {
    isa.lineage().get(position).is_some_and(|above| above.is_same_class(class))
}

// A class's lineage is all that is read through one, and no panic leaves that half changed.
impl UnwindSafe for Constraint {}
impl RefUnwindSafe for Constraint {}

impl PartialEq for Constraint {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}
