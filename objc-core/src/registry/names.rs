//! Finding classes by name.

use std::collections::hash_map;
use std::fmt;

use super::{Runtime, lock, register_late_classes, register_pending_classes};
use crate::error::{Error, ErrorKind};
use crate::hash::{HashMap, Seeded};
use crate::object::{Class, StaticClass};

#[derive(Clone, Copy)]
pub(super) enum Named {
    /// Findable before it is built.
    Declared(&'static StaticClass),
    Made(&'static Class),
}

impl fmt::Display for Named {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Declared(class) => write!(f, "one declared at {}", class.declaration.location),
            Self::Made(_) => f.write_str("one made at run time"),
        }
    }
}

/// Each name's first class, and any others that were declared with it.
pub(crate) struct Names(HashMap<&'static str, (Named, Vec<Named>)>);

impl Names {
    pub(super) const fn new() -> Self {
        Self(HashMap::with_hasher(Seeded))
    }

    pub(super) fn insert(&mut self, name: &'static str, class: Named) {
        match self.0.entry(name) {
            hash_map::Entry::Occupied(taken) => taken.into_mut().1.push(class),
            hash_map::Entry::Vacant(free) => _ = free.insert((class, Vec::new())),
        }
    }

    pub(super) fn remove(&mut self, name: &'static str, is_leaving: impl Fn(&Named) -> bool) {
        let others: Vec<_> = self.holders(name).filter(|holder| !is_leaving(holder)).collect();
        self.0.remove(name);
        for other in others {
            self.insert(name, other);
        }
    }

    pub(super) fn holders(&self, name: &str) -> impl Iterator<Item = Named> {
        self.0.get(name).into_iter().flat_map(|(first, others)| [first].into_iter().chain(others)).copied()
    }

    pub(crate) fn made(&self, name: &str) -> Option<&'static Class> {
        self.holders(name).find_map(|holder| if let Named::Made(class) = holder { Some(class) } else { None })
    }

    pub(super) fn require_free(&self, name: &str) -> Result<(), Error> {
        let taken =
            |holder| Error::new(ErrorKind::Conflict, format!("there already is a class named `{name}`: {holder}"));
        self.holders(name).next().map(taken).map_or(Ok(()), Err)
    }

    fn only_holder(&self, name: &str) -> Result<Named, Error> {
        match self.0.get(name) {
            Some((only, others)) if others.is_empty() => Ok(*only),
            Some(_) => {
                let mut holders: Vec<_> = self.holders(name).map(|holder| holder.to_string()).collect();
                holders.sort();
                Err(Error::new(
                    ErrorKind::Conflict,
                    format!("several classes are named `{name}`: {}", holders.join(", and ")),
                ))
            }
            None => Err(Error::new(ErrorKind::NotFound, format!("there is no class named `{name}`"))
                .hinting_at_unlinked_crates()
                .suggesting(name, || lock().names.0.keys().copied().collect())),
        }
    }
}

impl Runtime {
    /// Makes a class findable, unless its name is taken.
    pub(crate) fn claim_name(&mut self, class: &'static Class) -> Result<(), Error> {
        self.names.require_free(class.name())?;
        self.names.insert(class.name(), Named::Made(class));
        Ok(())
    }

    pub(crate) fn release_name(&mut self, class: &'static Class) {
        self.names.remove(class.name(), |holder| matches!(holder, Named::Made(made) if *made == class));
    }

    /// Takes a name from the declared classes that have it. They still work through their types.
    pub(crate) fn release_declared_name(&mut self, name: &'static str) {
        self.names.remove(name, |holder| matches!(holder, Named::Declared(_)));
    }

    /// The same for every name.
    pub(crate) fn release_declared_names(&mut self) {
        for name in Vec::from_iter(self.names.0.keys().copied()) {
            if self.names.holders(name).any(|holder| matches!(holder, Named::Declared(_))) {
                self.release_declared_name(name);
            }
        }
    }

    /// Every class that has a name, building those that are only declared.
    pub(crate) fn named_classes(&mut self) -> Vec<&'static Class> {
        let all: Vec<_> = self.names.0.keys().flat_map(|name| self.names.holders(name)).collect();
        all.into_iter().filter_map(|holder| self.class_of(holder).ok()).collect()
    }

    /// Builds the declared classes whose superclass is `class`.
    pub(crate) fn realize_subclasses(&mut self, class: &Class) {
        let Some(parent) = class.instance_class().declared() else { return };
        for subclass in self.declarations.subclasses.remove(&parent.address()).unwrap_or_default() {
            // A foreign class may not have been loaded yet.
            if self.realize(subclass).is_err() {
                self.declarations.subclasses.entry(parent.address()).or_default().push(subclass);
            }
        }
    }

    fn class_of(&mut self, holder: Named) -> Result<&'static Class, Error> {
        match holder {
            Named::Declared(storage) => self.realize(storage),
            Named::Made(class) => Ok(class),
        }
    }
}

impl Class {
    /// The class with this name, whether declared or registered at run time.
    ///
    /// # Errors
    /// If there is none, or two declared classes have the name. Both of those still work through their types.
    pub fn named(name: &str) -> Result<&'static Class, Error> {
        register_pending_classes()?;
        let mut runtime = lock();
        if !runtime.names.0.contains_key(name) {
            drop(runtime);
            register_late_classes()?;
            runtime = lock();
        }
        let holder = runtime.names.only_holder(name)?;
        runtime.class_of(holder)
    }
}
