//! Hash tables seeded once for each process, so that nobody can prepare names that collide.

use std::hash::BuildHasher;

use foldhash::SharedSeed;
use foldhash::fast::{FixedState, FoldHasher};

pub(crate) type HashMap<K, V> = std::collections::HashMap<K, V, Seeded>;
pub(crate) type HashSet<T> = std::collections::HashSet<T, Seeded>;

/// It holds no state, so a `static` table can be built with `HashMap::with_hasher(Seeded)`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Seeded;

impl BuildHasher for Seeded {
    type Hasher = FoldHasher<'static>;

    #[inline]
    fn build_hasher(&self) -> Self::Hasher {
        FoldHasher::with_seed(0, SharedSeed::global_random())
    }
}

/// A table of selectors or classes. Their addresses are their hashes, and nobody outside chooses those.
pub(crate) type AddressMap<K, V> = std::collections::HashMap<K, V, Unseeded>;

#[derive(Clone, Copy, Default)]
pub(crate) struct Unseeded;

impl BuildHasher for Unseeded {
    type Hasher = FoldHasher<'static>;

    #[inline(always)]
    fn build_hasher(&self) -> Self::Hasher {
        FixedState::default().build_hasher()
    }
}
