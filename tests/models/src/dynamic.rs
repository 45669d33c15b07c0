//! The real lock and roster, and from them the chain around an object's one setter.

#[path = "../../../objc-core/src/hooks/cow_list.rs"]
mod list;
#[path = "../../../objc-core/src/hooks/object_lock.rs"]
mod object_lock;

use std::sync::Arc;

use list::Place;
pub(crate) use list::{CowList, Snapshot};
use object_lock::ObjectLockGuard;

use crate::error::Error;
use crate::method::Frame;
use crate::object::AnyObject;
use crate::selector::Sel;
use crate::sync::Plain;

/// The real lock keeps its value where loom cannot see it, so each holder also writes where loom can.
pub(crate) struct ObjectLock<T>(object_lock::ObjectLock<T>, Plain<()>);

impl<T> ObjectLock<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(object_lock::ObjectLock::new(value), Plain::new(()))
    }

    pub(crate) fn lock(&self, is_shared: bool) -> ObjectLockGuard<'_, T> {
        let guard = self.0.lock(is_shared);
        self.1.set(());
        guard
    }

    pub(crate) fn get_mut(&mut self) -> &mut T {
        self.0.get_mut()
    }
}

impl<T: Default> Default for ObjectLock<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

pub(crate) type HookId = u64;

pub(crate) trait Hook {
    fn run(&self, receiver: &AnyObject, frame: &mut dyn Frame, next: Next<'_>) -> Result<(), Error>;
}

pub(crate) struct Next<'a>(&'a [Place<dyn Hook>]);

impl Next<'_> {
    pub(crate) fn call(self, receiver: &AnyObject, frame: &mut dyn Frame) -> Result<(), Error> {
        match self.0 {
            [rest @ .., (_, Some(link))] => link.run(receiver, frame, Self(rest)),
            [rest @ .., (_, None)] => Self(rest).call(receiver, frame),
            [] => Ok(()),
        }
    }
}

pub(crate) struct Chain(ObjectLock<CowList<dyn Hook>>);

impl Default for Chain {
    fn default() -> Self {
        Self(ObjectLock::new(CowList::new(true)))
    }
}

impl Chain {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.lock(true).is_empty()
    }
}

impl AnyObject {
    pub(crate) fn set(&self) {
        let links = self.setter.0.lock(true).snapshot();
        Next(&links).call(self, &mut ()).unwrap();
    }

    pub(crate) unsafe fn add_link(&self, _: Sel, link: Arc<dyn Hook>) -> Result<HookId, Error> {
        Ok(self.setter.0.lock(true).add(link))
    }

    pub(crate) fn remove_link(&self, ticket: HookId) {
        let link = self.setter.0.lock(true).remove(ticket);
        assert!(link.is_some(), "a link was removed twice");
    }
}
