use std::cell::{Cell, RefCell};

use objc_core::prelude::*;
use objc_core::{ErrorKind, NSMethodSignature, Signature};

use crate::support::{Log, assert_panics, assert_refused, instance, subclass, tracked};

#[objc_class]
#[derive(Default)]
struct Worker {
    proxy: RefCell<Weak<AnyObject>>,
}

#[objc_class]
impl Worker {
    #[objc_method]
    fn double(&self, number: u32) -> u32 {
        number * 2
    }

    #[objc_method]
    fn me(&self) -> Id<Worker> {
        self.retain()
    }

    #[objc_method]
    fn depth_through_proxy(&self, depth: u32) -> u32 {
        let proxy = self.proxy.borrow().upgrade().unwrap();
        let below: u32 = if depth == 0 { 0 } else { msg_send![proxy, depthThroughProxy: depth - 1] };
        below + 1
    }
}

/// Names its `next` as the target of every message.
#[objc_class]
#[derive(Default)]
struct Redirector {
    next: RefCell<Weak<AnyObject>>,
}

#[objc_class]
impl Redirector {
    #[objc_method]
    fn forwarding_target_for_selector(&self, _selector: Sel) -> Option<Id<AnyObject>> {
        self.next.borrow().upgrade()
    }
}

/// Sends each invocation to all its targets.
#[objc_class(superclass = NSProxy)]
#[derive(Default)]
struct Relay {
    targets: RefCell<Vec<Weak<AnyObject>>>,
    handled: Cell<u32>,
}

#[objc_class]
impl Relay {
    fn to(targets: &[&AnyObject]) -> Id<Self> {
        let relay = Self::new();
        relay.aim(targets);
        relay
    }

    fn aim(&self, targets: &[&AnyObject]) {
        self.targets.replace(targets.iter().map(|target| Weak::from(*target)).collect());
    }

    #[objc_method]
    fn forward_invocation(&self, invocation: &NSInvocation) {
        self.handled.update(|handled| handled + 1);
        self.targets.borrow().iter().filter_map(Weak::upgrade).for_each(|target| _ = invocation.invoke(&target));
    }
}

/// Redirectors, each of which names the next, and the last `end`.
fn redirectors(count: usize, end: &AnyObject) -> Vec<Id<Redirector>> {
    let chain: Vec<_> = (0..count).map(|_| Redirector::new()).collect();
    let nexts = chain[1..].iter().map(|next| next as &AnyObject).chain([end]);
    chain.iter().zip(nexts).for_each(|(link, next)| _ = link.next.replace(next.into()));
    chain
}

fn double(object: &AnyObject) -> Result<u32, SendError> {
    try_msg_send![object, double: 21_u32]
}

/// An object that notes each step of a miss, and leaves it to `NSObject`.
fn witness(log: &Log) -> Id<AnyObject> {
    let class = subclass(NSObject::class());
    let noting = |step: &'static str| {
        let log = log.clone();
        move || log.note(step)
    };
    let [resolve, target, signature, invocation, reject] =
        ["resolve", "target", "signature", "invocation", "reject"].map(noting);
    class.isa().add_method(sel!(resolveInstanceMethod:), move |_: &Class, _: Sel| (resolve(), false).1).unwrap();
    let target = move |_: &NSObject, _: Sel| (target(), None::<Id<AnyObject>>).1;
    class.add_method(sel!(forwardingTargetForSelector:), target).unwrap();
    let signature = move |_: &NSObject, selector: Sel| -> Option<Id<NSMethodSignature>> {
        signature();
        (selector == sel!(described)).then(|| Signature::of::<(), ()>().into())
    };
    class.add_method(sel!(methodSignatureForSelector:), signature).unwrap();
    let invocation = move |this: &NSObject, message: &NSInvocation| -> () {
        invocation();
        msg_send![super(this, NSObject::class()), forwardInvocation: message]
    };
    class.add_method(sel!(forwardInvocation:), invocation).unwrap();
    class.add_method(sel!(doesNotRecognizeSelector:), move |_: &NSObject, _: Sel| reject()).unwrap();
    class.instantiate().unwrap()
}

#[test]
fn a_miss_takes_each_step_in_order_and_is_an_error_even_if_the_last_returns() {
    let log = Log::default();
    assert_refused(double(&witness(&log)), ErrorKind::UnrecognizedSelector, &["double:]"]);
    assert_eq!(log.take(), ["resolve", "target", "invocation", "reject"]);
}

#[test]
fn a_call_made_of_data_is_forwarded_only_with_a_signature() {
    let log = Log::default();
    assert_refused(witness(&log).invoke("unknown", &[]), ErrorKind::UnrecognizedSelector, &["unknown]"]);
    assert_eq!(log.take(), ["resolve", "target", "signature", "reject"]);
    assert_refused(witness(&log).invoke("described", &[]), ErrorKind::UnrecognizedSelector, &["described]"]);
    assert_eq!(log.take(), ["resolve", "target", "signature", "target", "invocation", "reject"]);
}

#[test]
fn an_unrecognized_selector_is_reported_in_apple_s_words() {
    let (worker, class) = (Worker::new(), Worker::class());
    let to_instance = format!("-[Worker fly]: unrecognized selector sent to instance {worker:p}");
    let to_class = format!("+[Worker fly]: unrecognized selector sent to class {class:p}");
    assert_refused(worker.invoke("fly", &[]), ErrorKind::UnrecognizedSelector, &[&to_instance]);
    assert_refused(class.invoke("fly", &[]), ErrorKind::UnrecognizedSelector, &[&to_class]);
    assert_panics(&to_instance, || -> () { msg_send![worker, fly] });
    assert_panics(&to_instance, || worker.does_not_recognize_selector(sel!(fly)));
}

#[test]
fn a_target_gets_the_message_afresh_as_its_own() {
    let worker = Worker::new();
    let chain = redirectors(5_000, &worker);
    let answerer: Id<Worker> = msg_send![chain[0], me];
    assert!(Id::ptr_eq(&answerer, &worker));
    assert_eq!(chain[0].invoke("double:", &[4.into()]).unwrap(), 8.into());
    assert!(!chain[0].responds_to(sel!(me)) && !chain[0].responds_to_selector(sel!(me)));

    let log = Log::default();
    assert!(double(&redirectors(1, &witness(&log))[0]).is_err());
    assert_eq!(log.take(), ["resolve", "target", "invocation", "reject"]);
}

#[test]
fn the_target_is_asked_for_at_each_send_and_nil_or_self_moves_on() {
    let (redirector, worker) = (Redirector::new(), Worker::new());
    let send_to = |next: Weak<AnyObject>| (redirector.next.replace(next), double(&redirector)).1;
    assert_eq!(send_to(Weak::from(&worker as &AnyObject)).unwrap(), 42);
    for next in [Weak::new(), Weak::from(&redirector as &AnyObject)] {
        assert_refused(send_to(next), ErrorKind::UnrecognizedSelector, &["-[Redirector double:]"]);
    }
}

#[test]
fn a_target_made_for_one_message_lives_until_it_has_answered() {
    let (log, class) = (Log::default(), subclass(NSObject::class()));
    let noted = log.clone();
    let target = move |_: &NSObject, _: Sel| -> Option<Id<AnyObject>> {
        let (target, class) = (tracked(&noted, "dropped"), subclass(crate::support::Tracked::class()));
        class.add_method(sel!(work), |this: &crate::support::Tracked| this.token.log.note("worked")).unwrap();
        target.set_class(class).unwrap();
        Some(target.upcast())
    };
    class.add_method(sel!(forwardingTargetForSelector:), target).unwrap();
    let () = msg_send![instance::<NSObject>(class), work];
    assert_eq!(log.take(), ["worked", "dropped"]);
}

#[test]
fn a_class_forwards_its_own_messages() {
    let class = subclass(NSObject::class());
    let target = |_: &Class, _: Sel| Some(Worker::new().upcast::<AnyObject>());
    class.isa().add_method(sel!(forwardingTargetForSelector:), target).unwrap();
    assert_eq!(double(class).unwrap(), 42);
    assert!(double(&class.instantiate().unwrap()).is_err());
}

#[test]
fn a_forwarded_message_is_checked_against_the_method_that_it_reaches() {
    let worker = Worker::new();
    let routes: [&AnyObject; 2] = [&redirectors(1, &worker)[0], &Relay::to(&[&worker])];
    for route in routes {
        let (argument, result): (Result<u32, _>, Result<Id<NSString>, _>) =
            (try_msg_send![route, double: 1_i32], try_msg_send![route, me]);
        assert_refused(argument, ErrorKind::TypeMismatch, &["-[Worker double:]", "fn(u32)", "fn(i32)"]);
        assert_refused(result, ErrorKind::TypeMismatch, &["NSString", "an instance of Worker"]);
        assert_eq!(worker.retain_count(), Some(1));
    }
}

#[test]
fn a_proxy_is_a_root_that_forwards_even_questions_about_its_class() {
    let worker = Worker::new();
    let proxy = Relay::to(&[&worker]);
    let says: [bool; 2] =
        [msg_send![proxy, isKindOfClass: Worker::class()], msg_send![proxy, respondsToSelector: sel!(me)]];
    assert_eq!((says, double(&proxy).unwrap()), ([true; 2], 42));

    assert!(proxy.is_proxy() && !worker.is_proxy() && NSProxy::class().superclass().is_none());
    assert!(proxy.downcast_ref::<Worker>().is_none() && proxy.downcast_ref::<NSObject>().is_none());
    assert_refused(double(&NSProxy::new()), ErrorKind::UnrecognizedSelector, &["-[NSProxy double:]"]);
}

#[test]
fn a_root_with_none_of_the_steps_still_reports_a_miss() {
    let object = ClassPair::allocate_root("BareRoot").unwrap().register().unwrap().instantiate().unwrap();
    assert_refused(double(&object), ErrorKind::UnrecognizedSelector, &["-[BareRoot double:]"]);
}

#[test]
fn a_loop_of_targets_is_an_error_wherever_it_closes() {
    let chain = redirectors(3, &NSObject::new());
    for back_to in &chain[..2] {
        chain[2].next.replace(Weak::from(back_to as &AnyObject));
        assert_refused(double(&chain[0]), ErrorKind::Cycle, &["-[Redirector double:]", "loop"]);
        assert_refused(chain[0].invoke("double:", &[1.into()]), ErrorKind::Cycle, &["loop"]);
    }
}

#[test]
fn a_loop_of_invocations_is_an_error_and_leaves_forwarding_usable() {
    let (relay, worker) = (Relay::new(), Worker::new());
    let redirector = redirectors(1, &relay).remove(0);
    let loops: [&AnyObject; 2] = [&relay, &redirector];
    for next in loops {
        relay.aim(&[next]);
        assert_refused(double(&relay), ErrorKind::Cycle, &["double:]", "loop"]);
    }
    relay.aim(&[&worker]);
    assert_eq!(double(&redirector).unwrap(), 42);
}

#[test]
fn a_loop_that_branches_is_given_up_at_the_first_sign() {
    let relay = Relay::new();
    relay.aim(&[&relay, &relay]);
    assert_refused(double(&relay), ErrorKind::Cycle, &["-[Relay double:]", "loop"]);
    assert_eq!(relay.handled.get(), 64);
}

#[test]
fn a_handler_that_sends_itself_an_unknown_message_panics_before_the_stack_ends() {
    let class = subclass(NSObject::class());
    let handler = |this: &NSObject, _: &NSInvocation| -> () { msg_send![this, misspelt] };
    class.add_method(sel!(forwardInvocation:), handler).unwrap();
    assert_panics("misspelt]: the message is forwarded in a loop", || double(&class.instantiate().unwrap()));
    assert_eq!(double(&Relay::to(&[&Worker::new()])).unwrap(), 42);
}

#[test]
fn recursion_through_a_proxy_is_no_loop() {
    let worker = Worker::new();
    let proxy = Relay::to(&[&worker]);
    worker.proxy.replace(Weak::from(&proxy as &AnyObject));
    assert_eq!(worker.depth_through_proxy(100), 101);
}
