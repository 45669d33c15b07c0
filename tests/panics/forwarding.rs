//! The steps of a miss, and invocations.

use std::cell::Cell;

use objc_core::prelude::*;
use objc_core::{ErrorKind, NSMethodSignature, Signature, Value};

use crate::fuse::{ARMED, Fuse, INJECTED, LIVE, check, fuse, reach};
use crate::initializers::load;
use crate::specimens::{Base, work};
use crate::support::{assert_panics, assert_refused, instance, subclass};

/// It passes each message to a `Base`, the long way.
#[objc_class]
#[derive(Default)]
struct Forwarder {
    kept: Cell<Option<Id<NSInvocation>>>,
}

#[objc_class]
impl Forwarder {
    #[objc_method]
    fn resolve_instance_method(_selector: Sel) -> bool {
        reach("resolver");
        false
    }

    #[objc_method]
    fn forwarding_target_for_selector(&self, _selector: Sel) -> Option<Id<AnyObject>> {
        reach("target");
        None
    }

    #[objc_method]
    fn method_signature_for_selector(&self, selector: Sel) -> Option<Id<NSMethodSignature>> {
        reach("signature");
        Base::new().method_signature_for_selector(selector)
    }

    #[objc_method]
    fn forward_invocation(&self, invocation: &NSInvocation) {
        self.kept.set(Some(invocation.retain()));
        reach("handler, before");
        invocation.invoke(&Base::new()).unwrap();
        reach("handler, after");
    }

    #[objc_method]
    fn does_not_recognize_selector(&self, _selector: Sel) {
        reach("rejection");
    }
}

#[test]
fn at_each_step_of_a_miss() {
    let fresh = || subclass(Forwarder::class()).instantiate().unwrap();
    check(&["resolver", "target", "handler, before", "clone", "method", "handler, after", "owned"], || work(&fresh()));
    check(&["resolver", "target", "signature", "rejection"], || {
        assert_refused(fresh().invoke("fly:", &[Value::new(fuse("unsent"))]), ErrorKind::UnrecognizedSelector, &[]);
    });
}

#[test]
fn in_a_resolver_which_is_then_asked_again() {
    load();
    let (object, asked) = (Forwarder::new(), || Forwarder::class().instances_respond_to(sel!(unheardOf)));
    for _ in 0..2 {
        ARMED.set(Some("resolver"));
        assert_panics(INJECTED, asked);
    }
    assert!(!asked() && !object.responds_to(sel!(unheardOf)));
}

#[test]
fn in_handlers_more_often_than_they_may_nest() {
    check(&["handler, before"; 100], || work(&Forwarder::new()));
}

#[test]
fn while_a_kept_invocation_copies_what_it_borrowed() {
    load();
    let class = subclass(Forwarder::class());
    let keep = |this: &Forwarder, invocation: &NSInvocation| this.kept.set(Some(invocation.retain()));
    class.add_method(sel!(forwardInvocation:), keep).unwrap();
    let keeper: Id<Forwarder> = instance(class);
    ARMED.set(Some("clone"));
    assert_panics(INJECTED, || -> () { msg_send![keeper, first: &fuse("first"), second: &*String::from("second")] });

    let kept = keeper.kept.take().unwrap();
    (0..2).for_each(|index| assert_refused(kept.argument(index), ErrorKind::NoValue, &[]));
    assert_eq!(LIVE.get(), 0);
}

#[test]
fn in_an_invocation_s_values_as_they_are_read_or_replaced() {
    check(&["clone", "debug", "copy", "argument", "older result", "result"], || {
        let signature = Signature::of::<(Fuse,), Fuse>();
        let invocation = NSInvocation::with_arguments(sel!(take:), signature, &[Value::new(fuse("given"))]).unwrap();
        invocation.set_argument(0, Value::new(fuse("argument"))).unwrap();
        assert_eq!(invocation.to_string(), "take: copy");
        invocation.set_result(Value::new(fuse("older result"))).unwrap();
        invocation.set_result(Value::new(fuse("result"))).unwrap();
        invocation.result().unwrap();
    });
}
