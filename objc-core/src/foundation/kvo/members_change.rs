//! What an observer of a list's members is told.

use std::cell::OnceCell;
use std::ops::Range;

use super::step::Stop;
use crate::error::Error;
use crate::marshal::{Encode, Value};

/// One change to a to-many property. Applied in turn to a copy of the list, the changes keep it equal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MembersChange<T> {
    /// The list was set as a whole, or a link that leads to it was.
    Set {
        /// Every member before.
        old: Vec<T>,
        /// Every member after.
        new: Vec<T>,
    },
    /// Members were added, side by side.
    Inserted {
        /// Where the first now is.
        index: usize,
        /// Those that were added.
        members: Vec<T>,
    },
    /// Members that were side by side were taken out.
    Removed {
        /// Where the first was.
        index: usize,
        /// Those that were taken out.
        members: Vec<T>,
    },
    /// One member took the place of another.
    Replaced {
        /// Where.
        index: usize,
        /// The one that was there.
        old: T,
        /// The one that is.
        new: T,
    },
    /// A member went elsewhere in the list.
    Moved {
        /// Where it was.
        from: usize,
        /// Where it now is.
        to: usize,
        /// The one that moved.
        member: T,
    },
}

impl<T> MembersChange<T> {
    /// The change that undoes this one.
    #[must_use]
    pub fn inverse(self) -> Self {
        match self {
            Self::Set { old, new } => Self::Set { old: new, new: old },
            Self::Inserted { index, members } => Self::Removed { index, members },
            Self::Removed { index, members } => Self::Inserted { index, members },
            Self::Replaced { index, old, new } => Self::Replaced { index, old: new, new: old },
            Self::Moved { from, to, member } => Self::Moved { from: to, to: from, member },
        }
    }

    /// The indexes that are affected: of the members that were removed, or else of the list as it is now. A move
    /// affects all that it passes.
    pub fn indexes(&self) -> Range<usize> {
        match *self {
            Self::Set { ref new, .. } => 0..new.len(),
            Self::Inserted { index, ref members } | Self::Removed { index, ref members } => {
                index..index + members.len()
            }
            Self::Replaced { index, .. } => index..index + 1,
            Self::Moved { from, to, .. } => from.min(to)..from.max(to) + 1,
        }
    }

    /// The members that have left the list, and those that have joined it.
    pub(super) fn old_and_new(&self) -> [&[T]; 2] {
        match self {
            Self::Set { old, new } => [old, new],
            Self::Inserted { members, .. } => [&[], members],
            Self::Removed { members, .. } => [members, &[]],
            Self::Replaced { old, new, .. } => [old, new].map(std::slice::from_ref),
            Self::Moved { .. } => [&[], &[]],
        }
    }

    /// A splice inserts, removes, or replaces one member.
    pub(crate) fn of_splice(index: usize, mut old: Vec<T>, mut new: Vec<T>) -> Self {
        match (old.is_empty(), new.is_empty()) {
            (true, _) => Self::Inserted { index, members: new },
            (_, true) => Self::Removed { index, members: old },
            _ => Self::Replaced { index, old: old.swap_remove(0), new: new.swap_remove(0) },
        }
    }
}

impl MembersChange<Value> {
    pub(super) fn into_rust<T: Encode + 'static>(self) -> Result<MembersChange<T>, Error> {
        let all = |members: Vec<Value>| members.into_iter().map(Value::into_rust).collect::<Result<_, _>>();
        Ok(match self {
            Self::Set { old, new } => MembersChange::Set { old: all(old)?, new: all(new)? },
            Self::Inserted { index, members } => MembersChange::Inserted { index, members: all(members)? },
            Self::Removed { index, members } => MembersChange::Removed { index, members: all(members)? },
            Self::Replaced { index, old, new } => {
                MembersChange::Replaced { index, old: old.into_rust()?, new: new.into_rust()? }
            }
            Self::Moved { from, to, member } => MembersChange::Moved { from, to, member: member.into_rust()? },
        })
    }
}

/// A change that is made in place to one list.
pub(super) struct Edit<'a> {
    pub(super) list: &'a Stop,
    /// Empty until it has been made.
    pub(super) change: OnceCell<MembersChange<Value>>,
}
