//! The places that an observation passes through.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::policy::paths_affecting;
use crate::error::Error;
use crate::foundation::kvc::accessor::Accessor;
use crate::foundation::kvc::coding::{as_link, value_of};
use crate::foundation::{Caller, require_valid_path};
use crate::object::{AnyObject, Id, ObjectType};

/// One key of one object. A weak reference elsewhere keeps the address from being reused.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Stop {
    pub(super) address: usize,
    pub(super) key: Arc<str>,
}

/// An object, and what is left of a path from there.
#[derive(Clone)]
pub(super) struct Step {
    address: usize,
    path: Arc<str>,
    start: usize,
    /// Whether the value at the end of the path decides which objects another path goes on to.
    pub(super) ends_in_link: bool,
}

impl Step {
    pub(super) fn new(object: &AnyObject, path: Arc<str>, ends_in_link: bool) -> Self {
        Self { address: object.address(), path, start: 0, ends_in_link }
    }

    fn rest(&self) -> &str {
        &self.path[self.start..]
    }

    pub(super) fn key(&self) -> &str {
        self.rest().split('.').next().unwrap_or_default()
    }

    pub(super) fn stop(&self) -> Stop {
        let key = if self.key().len() == self.path.len() { self.path.clone() } else { self.key().into() };
        Stop { address: self.address, key }
    }

    /// Whether a change to its key changes which objects come next.
    pub(super) fn is_link(&self) -> bool {
        self.ends_in_link || self.key().len() < self.rest().len()
    }

    /// Adds the steps that follow this one, whose object is `object`: what its key depends on, and the rest of its
    /// path.
    pub(super) fn successors(
        &self,
        caller: Caller,
        object: &AnyObject,
        out: &mut Vec<(Self, Id<AnyObject>)>,
    ) -> Result<(), Error> {
        let key = self.key();
        for path in paths_affecting(caller, object, key)? {
            require_valid_path(&path)?;
            out.push((Self::new(object, path.into(), self.is_link()), object.retain()));
        }
        if key.len() < self.rest().len() {
            let next = Self { start: self.start + key.len() + 1, ..self.clone() };
            let link = as_link(value_of(caller, object, key)?, next.key())?;
            out.extend(link.map(|link| (Self { address: link.address(), ..next }, link)));
        } else if Accessor::getter(caller, object, key)?.is_none() && !has_setter(caller, object, key) {
            value_of(caller, object, key)?;
        }
        Ok(())
    }
}

pub(super) fn has_setter(caller: Caller, object: &AnyObject, key: &str) -> bool {
    Accessor::setters(caller, object.isa(), key).next().is_some()
}

impl PartialEq for Step {
    fn eq(&self, other: &Self) -> bool {
        let is_same_path = std::ptr::eq(self.rest(), other.rest()) || self.rest() == other.rest();
        self.address == other.address && self.ends_in_link == other.ends_in_link && is_same_path
    }
}

impl Eq for Step {}

/// It leaves out most of the path, which may be long.
impl Hash for Step {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.address, self.key(), self.rest().len()).hash(state);
    }
}
