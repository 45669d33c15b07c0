//! Selector insertion and growth. The root has one link, so every name collides.

#[path = "../../../objc-core/src/selector/family.rs"]
mod family;
#[expect(dead_code, reason = "the models only intern")]
#[path = "../../../objc-core/src/selector/table.rs"]
mod table;

use std::ptr;

use family::Family;
use table::{Record, intern};

use crate::explore::race;
use crate::sync::{AtomicPtr, Ordering};

type Root = [AtomicPtr<Record>; 1];

/// Reads an atomic of the record, which loom refuses unless its creation happened before.
fn register(root: &Root, name: &str) -> usize {
    let record = intern(root, name);
    assert!(record.name() == name && !record.defined.load(Ordering::Relaxed));
    ptr::from_ref(record).addr()
}

pub(crate) fn one_name_gets_one_record() {
    let root = &Root::default();
    let (mine, theirs) = race(|| register(root, "speak"), || register(root, "speak"));
    assert_eq!([mine, theirs], [register(root, "speak"); 2]);
}

/// Six names do not fit in two levels.
pub(crate) fn the_trie_grows_under_a_reader() {
    let root = &Root::default();
    let register_all = |names: [&str; 4]| names.map(|name| register(root, name));
    let (mine, theirs) = (["a", "b", "c", "d"], ["e", "c", "f", "a"]);
    let records = race(|| register_all(mine), || register_all(theirs));
    assert_eq!(records, (register_all(mine), register_all(theirs)));
}
