//! Objects that own one another end on a small stack, however long the chain.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use objc_core::AssociationKey;
use objc_core::prelude::*;

type Log = Rc<RefCell<Vec<usize>>>;

#[objc_class]
struct Node {
    number: usize,
    log: Log,
    children: Vec<Id<Node>>,
}

impl Drop for Node {
    fn drop(&mut self) {
        self.log.borrow_mut().push(self.number);
        assert_ne!(self.number, usize::MAX, "this one fails");
    }
}

fn node(log: &Log, number: usize, children: impl IntoIterator<Item = Id<Node>>) -> Id<Node> {
    Id::new(NodeIvars { number, log: log.clone(), children: children.into_iter().collect() })
}

fn chain(log: &Log, numbers: impl DoubleEndedIterator<Item = usize>) -> Option<Id<Node>> {
    numbers.rfold(None, |rest, number| Some(node(log, number, rest)))
}

fn on_two_megabytes(test: fn(&Log)) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(move || test(&Log::default())).unwrap().join().unwrap();
}

#[test]
fn a_million_links_end_in_order() {
    on_two_megabytes(|log| {
        drop(chain(log, 0..1_000_000));
        assert!(log.take().into_iter().eq(0..1_000_000));
    });
}

#[test]
fn a_shallow_tree_ends_depth_first() {
    let log = &Log::default();
    drop(node(log, 0, chain(log, 1..100).into_iter().chain(chain(log, 100..200))));
    assert!(log.take().into_iter().eq(0..200));
}

#[test]
fn a_chain_of_associations_ends_too() {
    static NEXT: AssociationKey<Option<Id<Node>>> = AssociationKey::new();
    on_two_megabytes(|log| {
        let link = |rest, number| Some(node(log, number, None)).inspect(|new| new.set_associated(&NEXT, rest).unwrap());
        drop((0..50_000).fold(None, link));
        assert_eq!(log.take().len(), 50_000);
    });
}

#[test]
fn a_panic_deep_in_a_chain_leaves_no_link_alive() {
    on_two_megabytes(|log| {
        let head = chain(log, (0..1000).chain([usize::MAX]).chain(0..1000));
        assert!(catch_unwind(AssertUnwindSafe(|| drop(head))).is_err());
        assert_eq!(log.take().len(), 2001);
    });
}
