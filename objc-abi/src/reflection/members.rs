//! The ivars of a class, or the methods or properties of a protocol.

use std::borrow::Borrow;
use std::hash::Hash;

use foldhash::HashMap;

/// A list that keeps the order of declaration, and finds the first member with a key in constant time.
pub(super) struct Members<K, V> {
    list: Vec<(K, V)>,
    /// Filled by the first search after an addition, since most lists that an image brings are never searched.
    index: HashMap<K, V>,
    indexed: usize,
}

impl<K, V> Default for Members<K, V> {
    fn default() -> Self {
        Self { list: Vec::new(), index: HashMap::default(), indexed: 0 }
    }
}

impl<K: Copy + Eq + Hash, V: Copy> Members<K, V> {
    pub(super) fn push(&mut self, key: K, value: V) {
        self.list.push((key, value));
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (K, V)> {
        self.list.iter().copied()
    }

    pub(super) fn values(&self) -> impl Iterator<Item = V> {
        self.iter().map(|(_, value)| value)
    }

    pub(super) fn find<Q: Eq + Hash + ?Sized>(&mut self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        for &(key, value) in &self.list[self.indexed..] {
            self.index.entry(key).or_insert(value);
        }
        self.indexed = self.list.len();
        self.index.get(key).copied()
    }
}

impl<K, V> FromIterator<(K, V)> for Members<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(members: I) -> Self {
        Self { list: members.into_iter().collect(), ..Self::default() }
    }
}
