//! The jobs on lists and archives.

use std::cell::{Cell, RefCell};

use objc_core::Archive;
use objc_core::prelude::*;

#[objc_class]
#[derive(Default)]
struct Item {
    #[objc_property]
    weight: Cell<usize>,
    #[objc_property]
    parts: RefCell<Vec<Id<Item>>>,
}

fn item(parts: Vec<Id<Item>>) -> Id<Item> {
    Id::new(ItemIvars { weight: 1.into(), parts: parts.into() })
}

pub fn appended_members(count: usize) {
    let (list, total) = (Item::new(), Item::new());
    let _guard = list.observe_members(Item::PARTS, |_| {}).unwrap();
    let _binding = total.bind(Item::WEIGHT, &list, Item::PARTS.sum(Item::WEIGHT)).start().unwrap();
    let parts = list.mutable_array_for_key(Item::PARTS).unwrap();
    (0..count).for_each(|_| parts.push(item(Vec::new())).unwrap());
    assert_eq!(total.weight(), count);
}

fn round_trip(root: Id<Item>) -> Id<Item> {
    let json = serde_json::to_vec(&Archive::of(&root).unwrap()).unwrap();
    serde_json::from_slice::<Archive>(&json).unwrap().restore(&[Item::class()]).unwrap()
}

pub fn saved_list(count: usize) {
    assert_eq!(round_trip(item((0..count).map(|_| item(Vec::new())).collect())).parts().len(), count);
}

pub fn saved_chain(count: usize) {
    let head = round_trip((1..count).fold(item(Vec::new()), |next, _| item(vec![next])));
    assert_eq!(std::iter::successors(Some(head), |link| link.parts().pop()).count(), count);
}
