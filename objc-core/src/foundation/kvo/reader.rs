//! Reading an observed value as the observer's type.

use std::cell::Cell;
use std::marker::PhantomData;

use super::members_change::{Edit, MembersChange};
use super::type_check::check_path;
use crate::error::Error;
use crate::foundation::kvc::Caller;
use crate::foundation::kvc::accessor::{Accessor, TypedGetter};
use crate::foundation::kvc::coding::cannot;
use crate::foundation::kvc::operators::{Operation, Total};
use crate::foundation::kvc::path::read_at;
use crate::marshal::{Return, TypeInfo};
use crate::object::AnyObject;

pub(super) struct Reader<T> {
    /// For a single key whose type is `T`.
    pub(super) getter: Option<TypedGetter>,
    /// For an operator on a list of a confined root's own: its total as last read, which an append only adds to.
    total: Option<Box<Cell<Option<Total>>>>,
    pub(super) caller: Caller,
    value: PhantomData<fn() -> T>,
}

impl<T: Return> Reader<T> {
    pub(super) fn new(caller: Caller, root: &AnyObject, path: &str) -> Result<Self, Error> {
        check_path(caller, root, path, TypeInfo::of::<T>())?;
        let getter = if path.contains('.') { None } else { Accessor::getter(caller, root, path)? };
        let keeps_total = !root.crosses_threads()
            && Operation::of(path).is_some_and(|operation| root.stored_list(operation.collection).is_some());
        let getter = getter.and_then(|getter| getter.typed::<T>());
        Ok(Self { getter, total: keeps_total.then(Box::default), caller, value: PhantomData })
    }

    #[inline(always)]
    pub(super) fn read(&self, root: &AnyObject, path: &str) -> Result<T, Error> {
        match &self.getter {
            Some(getter) => Ok(getter.read(root)),
            None => self.read_path(root, path),
        }
    }

    #[inline(never)]
    fn read_path(&self, root: &AnyObject, path: &str) -> Result<T, Error> {
        let attempt = cannot("tell an observer about", root, path);
        let Some((kept, operation)) = self.total.as_ref().zip(Operation::of(path)) else {
            return read_at(self.caller, root, path).map_err(attempt);
        };
        // The field may have been written to with nobody told.
        let count = root.stored_list(operation.collection).map(|list| list.count());
        let total = kept.take().filter(|total| Some(total.members) == count);
        let total = total.map_or_else(|| operation.total(self.caller, root), Ok).map_err(&attempt)?;
        let result = total.result();
        kept.set(Some(total));
        result.into_rust().map_err(attempt)
    }

    pub(super) fn forget_total(&self) {
        drop(self.total.as_ref().map(|kept| kept.take()));
    }

    /// Adds appended members to the total, and forgets it after any other change.
    pub(super) fn note_change(&self, root: Option<&AnyObject>, path: &str, edit: Option<&Edit<'_>>) {
        if let Some((kept, operation)) = self.total.as_ref().zip(Operation::of(path))
            && let (Some(mut total), Some(root), Some(edit)) = (kept.take(), root, edit)
            && let Some(MembersChange::Inserted { index, members }) = edit.change.get()
            && (edit.list.address, &*edit.list.key, *index) == (root.address(), operation.collection, total.members)
            && members.iter().all(|member| operation.add(self.caller, &mut total, member.clone()).is_ok())
        {
            kept.set(Some(total));
        }
    }
}
