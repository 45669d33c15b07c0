//! The facts about a class that fit in a bit each.

use std::ops::BitOr;

use crate::sync::{AtomicUsize, Ordering};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Flags(pub(super) usize);

impl Flags {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const METACLASS: Self = Self(1 << 0);
    pub(crate) const THREAD_SAFE: Self = Self(1 << 1);
    /// Instances have no header: they are classes or static objects.
    pub const UNCOUNTED: Self = Self(1 << 2);
    pub const TAGGED: Self = Self(1 << 3);
    /// The runtime made this subclass to hook or observe single objects.
    pub(crate) const GENERATED: Self = Self(1 << 4);
    pub(crate) const DISPOSED: Self = Self(1 << 5);
    /// This class or an ancestor has a finalizer.
    pub(crate) const FINALIZES: Self = Self(1 << 6);
    /// `new`, `alloc` and `init` are still `NSObject`'s own, so `new()` need not send them.
    pub const PLAIN_NEW: Self = Self(1 << 7);
    /// `+initialize` has finished. Compiled code tests this bit.
    pub const INITIALIZED: Self = Self(1 << 8);
    pub const UNREGISTERED: Self = Self(1 << 9);
    /// Instances are `Protocol` structures.
    pub(crate) const PROTOCOL: Self = Self(1 << 10);
    /// This very class was compiled from Objective-C, or made through the C functions.
    pub const OBJC: Self = Self(1 << 11);
    /// This class or an ancestor was.
    pub(crate) const HAS_OBJC: Self = Self(1 << 12);
    /// Instances are counted atomically although Rust keeps them on one thread, since C may not.
    pub(crate) const ATOMIC: Self = Self(1 << 13);
    /// Instances are counted by sending them `retain` and `release`.
    pub const COUNTS_BY_MESSAGE: Self = Self(1 << 14);
    /// Instances live on a stack, so they cannot be retained.
    pub const TRANSIENT: Self = Self(1 << 15);
    /// Each instance has a size of its own.
    pub(crate) const SIZED: Self = Self(1 << 16);
    /// This class or an ancestor has a `.cxx_construct`.
    pub(crate) const CONSTRUCTS: Self = Self(1 << 17);
    /// This class or an ancestor has a `.cxx_destruct`.
    pub(crate) const DESTRUCTS: Self = Self(1 << 18);
    /// A compiled class says that `alloc` need not be sent.
    pub const TRIVIAL_ALLOC: Self = Self(1 << 19);
    /// A compiled class says that `init` need not be sent.
    pub const TRIVIAL_INIT: Self = Self(1 << 20);
    /// Objective-C knows this Rust class from a header that ships with the library, and so none of its categories.
    pub const FIXED_HEADER: Self = Self(1 << 21);

    /// Classes that take no new instance, subclass or `set_class`.
    pub(crate) const CLOSED: Self =
        Self::union(&[Self::UNCOUNTED, Self::TAGGED, Self::SIZED, Self::GENERATED, Self::DISPOSED, Self::UNREGISTERED]);
    pub(super) const INHERITED: Self = Self::union(&[
        Self::THREAD_SAFE,
        Self::FINALIZES,
        Self::PLAIN_NEW,
        Self::HAS_OBJC,
        Self::COUNTS_BY_MESSAGE,
        Self::CONSTRUCTS,
        Self::DESTRUCTS,
        Self::TRIVIAL_ALLOC,
        Self::TRIVIAL_INIT,
    ]);

    /// Whether any of `flags` is set.
    #[inline(always)]
    pub(crate) fn has(self, flags: Self) -> bool {
        self.0 & flags.0 != 0
    }

    pub(super) const fn union(flags: &[Self]) -> Self {
        if let [first, rest @ ..] = flags { Self(first.0 | Self::union(rest).0) } else { Self::NONE }
    }
}

impl BitOr for Flags {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A class's word of flags.
#[repr(transparent)]
pub(super) struct AtomicFlags(AtomicUsize);

impl AtomicFlags {
    pub(super) fn new(flags: Flags) -> Self {
        Self(AtomicUsize::new(flags.0))
    }

    #[inline(always)]
    pub(super) fn get(&self) -> Flags {
        // Acquire: pairs with the release in `set`, so what `+initialize` did is seen.
        Flags(self.0.load(Ordering::Acquire))
    }

    pub(super) fn set(&self, flags: Flags) {
        self.0.fetch_or(flags.0, Ordering::Release);
    }

    pub(super) fn clear(&self, flags: Flags) {
        // Relaxed: a cleared flag publishes nothing.
        self.0.fetch_and(!flags.0, Ordering::Relaxed);
    }
}
