//! What an observer asks for, and what it is told.

use std::ops::{BitOr, BitOrAssign};

use crate::Encode;

/// One notification, with the value before and after.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Change<T> {
    /// The value before the change.
    pub old: T,
    /// The value after it. In the other phases nothing has changed, so this is the current value too.
    pub new: T,
    /// Why the observer is being told.
    pub phase: Phase,
}

/// When a notification is sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// As the observation begins, for [`ObservingOptions::INITIAL`].
    Initial,
    /// Before a change, for [`ObservingOptions::PRIOR`].
    Prior,
    /// After a change.
    Changed,
}

/// What an observer wants to hear: `NSKeyValueObservingOptions`. Combine options with `|`.
#[derive(Encode, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct ObservingOptions(usize);

impl ObservingOptions {
    /// No option: a notification after each change.
    pub const NONE: Self = Self(0);
    /// The new value. A closure always gets it.
    pub const NEW: Self = Self(1);
    /// The old value. A closure always gets it.
    pub const OLD: Self = Self(2);
    /// One notification before registration returns.
    pub const INITIAL: Self = Self(4);
    /// A notification before each change too.
    pub const PRIOR: Self = Self(8);

    /// Whether every option of `other` is among these.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl BitOr for ObservingOptions {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for ObservingOptions {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}
