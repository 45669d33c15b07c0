//! Messages that one language sends and the other forwards.

use std::cell::Cell;

use objc_core::prelude::*;
use objc_core::{ErrorKind, NSMethodSignature};

use crate::{Raw, c_send, class};

pub const CHECKS: &[fn()] = &[
    a_rust_proxy_forwards_for_both_languages,
    the_foundation_keeps_a_send_from_rust,
    what_it_forwards_for_rust_is_checked,
];

#[objc_class]
#[derive(Default)]
struct Tally {
    total: Cell<i64>,
}

#[objc_class]
impl Tally {
    #[objc_method]
    fn add(&self, amount: i64) -> i64 {
        self.total.update(|total| total + amount);
        self.total.get()
    }
}

#[objc_class(superclass = NSProxy)]
struct Doubler {
    target: Id<Tally>,
}

#[objc_class]
impl Doubler {
    #[objc_method]
    fn method_signature_for_selector(&self, selector: Sel) -> Option<Id<NSMethodSignature>> {
        self.target.method_signature_for_selector(selector)
    }

    #[objc_method]
    fn forward_invocation(&self, invocation: &NSInvocation) {
        invocation.invoke(&self.target).and_then(|()| invocation.invoke(&self.target)).unwrap();
    }
}

#[objc_class(unsafe(foreign))]
struct NSUndoManager;

#[objc_class(unsafe(foreign))]
impl NSUndoManager {
    #[objc_method]
    fn prepare_with_invocation_target(&self, target: &AnyObject) -> Id<AnyObject>;
    #[objc_method]
    fn undo(&self);
}

fn a_rust_proxy_forwards_for_both_languages() {
    let proxy: Id<AnyObject> = Id::new(DoublerIvars { base: NSProxyIvars {}, target: Tally::new() }).upcast();
    let totals: [i64; 2] = [c_send!(proxy, "add:", 1_i64), msg_send![proxy, add: 10_i64]];
    assert_eq!(totals, [2, 22]);
    let is_tally: bool = msg_send![proxy, isKindOfClass: Tally::class()];
    assert!(is_tally);
}

/// The undo manager of gnustep-base 1.28 sets no result for a message that it records.
fn recorded<T>(outcome: Result<T, objc_core::Error>) {
    assert!(outcome.err().is_none_or(|error| error.to_string().contains("set no result")));
}

fn the_foundation_keeps_a_send_from_rust() {
    let (manager, tally) = (NSUndoManager::new(), Tally::new());
    recorded::<i64>(try_msg_send![manager.prepare_with_invocation_target(&tally), add: -4_i64]);
    assert_eq!(tally.total.get(), 0);
    manager.undo();
    assert_eq!(tally.total.get(), -4);
}

fn what_it_forwards_for_rust_is_checked() {
    let (manager, tally) = (NSUndoManager::new(), Tally::new());
    let mistyped: Result<i64, _> = try_msg_send![manager.prepare_with_invocation_target(&tally), add: 1.5_f64];
    assert_eq!(mistyped.unwrap_err().kind(), ErrorKind::TypeMismatch);

    let array: Raw = c_send!(class("NSArray"), "arrayWithObject:", tally.as_ptr());
    recorded::<Option<Id<AnyObject>>>(try_msg_send![
        manager.prepare_with_invocation_target(array.unwrap()),
        firstObject
    ]);
    let refusal = objc::catch(|| manager.undo()).unwrap_err().to_string();
    assert!(refusal.contains("has no Rust declaration"), "{refusal}");
}
