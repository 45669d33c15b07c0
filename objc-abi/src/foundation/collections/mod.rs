//! The immutable collections. Each has a few primitive methods, and the rest work through those on a subclass.

mod array;
mod description;
mod dictionary;
mod enumerator;
mod index_set;
mod members;
mod set;

pub(super) use array::ARRAY;
pub(super) use dictionary::{DICTIONARY, dictionary_with, object_in};
pub(super) use enumerator::ENUMERATOR;
pub(super) use index_set::INDEX_SET;
pub(super) use members::are_equal;
pub(super) use set::SET;
