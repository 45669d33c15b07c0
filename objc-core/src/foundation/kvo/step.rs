//! The places that an observation passes through.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::policy::paths_affecting;
use crate::error::Error;
use crate::foundation::kvc::accessor::Accessor;
use crate::foundation::kvc::coding::value_of;
use crate::foundation::kvc::operators::Operation;
use crate::foundation::kvc::path::{each_link, first_key, members_of};
use crate::foundation::{Caller, require_valid_path};
use crate::marshal::Value;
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
        first_key(self.rest())
    }

    pub(super) fn stop(&self) -> Stop {
        let key = if self.key().len() == self.path.len() { self.path.clone() } else { self.key().into() };
        Stop { address: self.address, key }
    }

    /// Whether a change to its key changes which objects come next.
    pub(super) fn is_link(&self) -> bool {
        self.ends_in_link || self.key().len() < self.rest().len()
    }

    /// The operator that follows its key.
    fn operation(&self) -> Option<Operation<'_>> {
        let has_one = self.rest()[self.key().len()..].starts_with(".@");
        has_one.then(|| Operation::of(self.rest()))?.filter(|operation| operation.collection.len() == self.key().len())
    }

    /// What is left of the path for each object that its key leads to, if anything.
    pub(super) fn next(&self) -> Option<Self> {
        let rest = self.operation().map_or(self.rest().get(self.key().len() + 1..), |operation| operation.operand)?;
        Some(Self { start: self.path.len() - rest.len(), ..self.clone() })
    }

    pub(super) fn at(&self, address: usize) -> Self {
        Self { address, ..self.clone() }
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
        if let Some(next) = self.next() {
            let value = value_of(caller, object, key)?;
            let links = match (self.operation(), caller.contents(&value)) {
                (Some(_), contents) => Value::List(members_of(contents.unwrap_or(value))?),
                (None, Some(members @ Value::List(_))) => members,
                _ => value,
            };
            each_link(links, next.key(), &mut |link| {
                out.push((next.at(link.address()), link));
                Ok(())
            })?;
        } else if Accessor::getter(caller, object, key)?.is_none() && !has_setter(caller, object, key) {
            value_of(caller, object, key)?;
        }
        Ok(())
    }
}

pub(super) fn has_setter(caller: Caller, object: &AnyObject, key: &str) -> bool {
    !matches!(Accessor::setter(caller, object, key), Ok(None))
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
