//! Changing a to-many property in place.

use std::cell::RefCell;
use std::fmt;
use std::marker::PhantomData;

use super::kvc::accessor::Accessor;
use super::kvc::coding::{cannot, only_link};
use super::kvc::known_keys::{require_getter, require_setter};
use super::kvc::path::last_key;
use super::{Caller, KeyPath, MembersChange};
use crate::error::{Error, ErrorKind};
use crate::marshal::{Encode, TypeInfo, Value};
use crate::object::{AnyObject, Id};
use crate::registry::{Span, StoredList, rewrite_in_turn};

/// The members of a to-many property, from [`AnyObject::mutable_array_for_key`]. Each change is one notification,
/// which [`observe_members`](AnyObject::observe_members) hears in detail.
///
/// A `Vec` in a `RefCell`, `Mutex` or `RwLock` is changed in place. A property that is computed, has a validator, or
/// has an accessor that is overridden or given with `get_with` or `set_with`, is read, changed and set as a whole.
///
/// Every function fails if an index is out of bounds, a member is not of the list's type or not a `T`, or a set by key
/// would fail. The list is then as it was.
pub struct MutableArray<T> {
    object: Id<AnyObject>,
    key: String,
    member_type: &'static TypeInfo,
    members: PhantomData<fn(T) -> T>,
}

impl AnyObject {
    /// The members of a key or key path whose value is a list, to be changed one by one: `mutableArrayValueForKey:`.
    /// With a string for a key, `T` may be [`Value`].
    ///
    /// ```
    /// # use objc_core::prelude::*;
    /// # use std::cell::RefCell;
    /// #[objc_class]
    /// #[derive(Default)]
    /// struct Playlist {
    ///     #[objc_property]
    ///     songs: RefCell<Vec<String>>,
    /// }
    ///
    /// let playlist = Playlist::new();
    /// let songs = playlist.mutable_array_for_key(Playlist::SONGS)?;
    /// songs.extend(["Help!".into(), "Yesterday".into()])?;
    /// songs.move_member(1, 0)?;
    /// assert_eq!(playlist.songs(), ["Yesterday", "Help!"]);
    /// # Ok::<(), objc_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the key is unknown, read-only or not a list, or the path does not lead to one object.
    pub fn mutable_array_for_key<T: Encode + 'static>(
        &self,
        key: impl KeyPath<Vec<T>>,
    ) -> Result<MutableArray<T>, Error> {
        let path = key.path_in(self)?;
        MutableArray::at(self, path).map_err(cannot("change the members of", self, path))
    }
}

impl<T: Encode + 'static> MutableArray<T> {
    fn at(root: &AnyObject, path: &str) -> Result<Self, Error> {
        let (object, key, any) = (only_link(root, path)?, last_key(path), TypeInfo::of::<Value>());
        if Accessor::setters(Caller::RUST, object.isa(), key).next().is_none() {
            require_setter(object.isa(), key)?;
        }
        let own = require_getter(object.isa(), key)?.unwrap_or(any);
        if own.hold(Value::List(Vec::new())).is_err() {
            return Err(Error::new(ErrorKind::TypeMismatch, format!("it is a `{own}`, which is no list")));
        }
        Ok(Self { object, key: key.into(), member_type: own.member_type().unwrap_or(any), members: PhantomData })
    }

    /// How many members there are.
    pub fn len(&self) -> Result<usize, Error> {
        self.read(|list| Ok(list.count()))
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> Result<bool, Error> {
        self.len().map(|len| len == 0)
    }

    /// A copy of one member.
    pub fn get(&self, index: usize) -> Result<T, Error> {
        self.read(|list| {
            let missing = || Span::One(index).within(list.count().min(index)).expect_err("the index is past the end");
            list.member(index).ok_or_else(missing)?.into_rust()
        })
    }

    /// Adds a member at the end.
    pub fn push(&self, member: T) -> Result<(), Error> {
        self.splice(Span::End, [member]).map(drop)
    }

    /// Adds members at the end, as one change.
    pub fn extend(&self, members: impl IntoIterator<Item = T>) -> Result<(), Error> {
        self.splice(Span::End, members).map(drop)
    }

    /// Adds a member, which then has this index.
    pub fn insert(&self, index: usize, member: T) -> Result<(), Error> {
        self.splice(Span::Before(index), [member]).map(drop)
    }

    /// Takes a member out.
    pub fn remove(&self, index: usize) -> Result<T, Error> {
        self.take(Span::One(index), []).map(|old| old.expect("the span has a member"))
    }

    /// Takes the last member out, if there is one.
    pub fn pop(&self) -> Result<Option<T>, Error> {
        self.take(Span::Last, [])
    }

    /// Takes every member out, as one change.
    pub fn clear(&self) -> Result<(), Error> {
        self.splice(Span::All, []).map(drop)
    }

    /// Puts a member in place of another, which it returns.
    pub fn replace(&self, index: usize, member: T) -> Result<T, Error> {
        self.take(Span::One(index), [member]).map(|old| old.expect("the span has a member"))
    }

    /// Moves a member, so that its index is `to`.
    pub fn move_member(&self, from: usize, to: usize) -> Result<(), Error> {
        self.change(Span::One(from.max(to)), |list, _| {
            Ok(((), Some(MembersChange::Moved { from, to, member: list.move_member(from, to)? })))
        })
    }

    /// Makes a change that was heard, of this list or another. Its [`inverse`](MembersChange::inverse) undoes it.
    ///
    /// # Errors
    /// Also if the members that it removes, replaces or moves are not where it says, as after a later change.
    pub fn apply(&self, change: MembersChange<T>) -> Result<(), Error> {
        match change {
            MembersChange::Set { new, .. } => self.object.set_value_for_key(&self.key, new),
            MembersChange::Inserted { index, members } => self.splice(Span::Before(index), members).map(drop),
            MembersChange::Removed { index, members } => {
                let span = Span::Several(index, members.len());
                self.require_members(index, members).and_then(|()| self.splice(span, []).map(drop))
            }
            MembersChange::Replaced { index, old, new } => {
                self.require_members(index, vec![old]).and_then(|()| self.splice(Span::One(index), [new]).map(drop))
            }
            MembersChange::Moved { from, to, member } => {
                self.require_members(from, vec![member]).and_then(|()| self.move_member(from, to))
            }
        }
    }

    fn require_members(&self, first: usize, expected: Vec<T>) -> Result<(), Error> {
        let span = Span::Several(first, expected.len());
        let (indexes, expected) = (span.within(self.len()?).map_err(self.cannot())?, self.fitted(expected)?);
        let is_other =
            |list: &dyn StoredList, index, expected| !list.member(index).is_some_and(|own| own.looks_like(expected));
        match self.read(|list| Ok(indexes.zip(&expected).find(|(index, expected)| is_other(list, *index, expected))))? {
            None => Ok(()),
            Some((index, _)) => {
                let message = format!("the member at {index} is not the one that the change is about");
                Err(self.cannot()(Error::new(ErrorKind::Conflict, message)))
            }
        }
    }

    /// As values of the list's own type.
    fn fitted(&self, members: impl IntoIterator<Item = T>) -> Result<Vec<Value>, Error> {
        let fitted = |member: T| match Value::new(member) {
            value if self.member_type.is::<T>() => Ok(value),
            value => Ok(self.member_type.hold(value)?.into_value().unwrap_or_default()),
        };
        members.into_iter().map(fitted).collect::<Result<_, _>>().map_err(self.cannot())
    }

    fn take(&self, span: Span, new: impl IntoIterator<Item = T>) -> Result<Option<T>, Error> {
        // A member that turned out not to be a `T` would be lost.
        if !self.member_type.is::<T>() && !TypeInfo::of::<T>().is::<Value>() {
            span.within(self.len()?).map_err(self.cannot())?.try_for_each(|index| self.get(index).map(drop))?;
        }
        self.splice(span, new)?.pop().map(Value::into_rust).transpose()
    }

    /// Returns the members that were there.
    fn splice(&self, span: Span, new: impl IntoIterator<Item = T>) -> Result<Vec<Value>, Error> {
        let new = self.fitted(new)?;
        self.change(span, |list, is_observed| {
            let inserted = is_observed.then(|| new.clone());
            let (index, old) = list.splice(span, new)?;
            let change = inserted.map(|new| MembersChange::of_splice(index, old.clone(), new));
            Ok((old, change))
        })
    }

    /// `change` is told whether anyone listens, and if so says what it has done.
    fn change<R>(
        &self,
        span: Span,
        change: impl FnOnce(&dyn StoredList, bool) -> Result<(R, Option<MembersChange<Value>>), Error>,
    ) -> Result<R, Error> {
        let (object, key) = (&*self.object, &*self.key);
        if let (Some(list), None) = (object.stored_list(key), Accessor::validator(object, key)?) {
            // Before any observer is told to expect a change.
            span.within(list.count()).map_err(self.cannot())?;
            return object.change_members(key, |is_observed| change(list, is_observed)).map_err(self.cannot());
        }
        // Another thread's change between the get and the set would be lost.
        rewrite_in_turn(object, || {
            let copy = self.copy()?;
            let (result, _) = change(&copy, false).map_err(self.cannot())?;
            object.set_value_for_key(key, copy.into_inner()).map(|()| result)
        })
    }

    fn read<R>(&self, read: impl FnOnce(&dyn StoredList) -> Result<R, Error>) -> Result<R, Error> {
        let attempt = cannot("read a member of", &self.object, &self.key);
        match self.object.stored_list(&self.key) {
            Some(list) => read(list).map_err(attempt),
            None => read(&self.copy()?).map_err(attempt),
        }
    }

    fn copy(&self) -> Result<RefCell<Vec<Value>>, Error> {
        Ok(self.object.value_for_key::<Option<Vec<Value>>>(&self.key)?.unwrap_or_default().into())
    }

    fn cannot(&self) -> impl Fn(Error) -> Error {
        cannot("change the members of", &self.object, &self.key)
    }
}

impl<T> fmt::Debug for MutableArray<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MutableArray").field("key", &self.key).finish_non_exhaustive()
    }
}
