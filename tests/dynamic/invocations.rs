use std::cell::RefCell;
use std::rc::Rc;

use objc_core::prelude::*;
use objc_core::{ErrorKind, Signature, Value};

use crate::support::{Log, Token, assert_refused, tracked};

#[objc_class]
#[derive(Default)]
struct Clerk {
    during_call: RefCell<Option<Id<NSInvocation>>>,
}

#[objc_class]
impl Clerk {
    #[objc_method]
    fn repeat(&self, text: &str, times: usize) -> String {
        text.repeat(times)
    }

    #[objc_method]
    fn shout(&self, text: &str, times: usize) -> String {
        text.to_uppercase().repeat(times)
    }

    #[objc_method]
    fn append(&self, items: &[u8], to: &mut Vec<u8>) {
        to.extend(items);
    }

    #[objc_method]
    fn consume(&self, _token: Token) {}

    #[objc_method]
    fn inspect(&self, token: &Token) {
        token.log.note("inspected");
    }

    #[objc_method]
    fn motto(&self, is_known: bool) -> Option<&'static str> {
        is_known.then_some("festina lente")
    }

    /// Tries to pull the argument from under itself.
    #[objc_method]
    fn meddle(&self, text: &str) -> String {
        let invocation = self.during_call.take().unwrap();
        assert_refused(invocation.set_argument(0, "other"), ErrorKind::Conflict, &["being sent"]);
        assert_refused(invocation.argument(0), ErrorKind::Conflict, &["being sent"]);
        assert_refused(invocation.invoke(self), ErrorKind::Conflict, &["being sent"]);
        format!("{invocation} with {text}")
    }
}

#[objc_class(superclass = NSProxy)]
struct Handler {
    handle: Box<dyn Fn(&NSInvocation)>,
}

#[objc_class]
impl Handler {
    #[objc_method]
    fn forward_invocation(&self, invocation: &NSInvocation) {
        (self.handle)(invocation);
    }
}

fn handler(handle: impl Fn(&NSInvocation) + 'static) -> Id<AnyObject> {
    Id::new(HandlerIvars { base: NSProxyIvars {}, handle: Box::new(handle) }).upcast()
}

fn passing_on() -> Id<AnyObject> {
    handler(|invocation| _ = invocation.invoke(&Clerk::new()))
}

/// The invocation of the message that `send` sends, kept past its end.
fn kept(send: impl FnOnce(&AnyObject)) -> Id<NSInvocation> {
    let slot = Rc::new(RefCell::new(None));
    let filled = slot.clone();
    send(&handler(move |invocation| _ = filled.replace(Some(invocation.retain()))));
    slot.take().unwrap()
}

#[test]
fn arguments_selector_and_result_are_read_changed_and_sent_again() {
    let proxy = handler(|invocation| {
        assert_eq!(invocation.to_string(), r#"repeat: "ab" times: 2"#);
        assert_eq!(invocation.signature().to_string(), "fn(&str, usize) -> String");
        assert_eq!(invocation.arguments().unwrap(), ["ab".into(), 2.into()]);
        assert_refused(invocation.result(), ErrorKind::NoValue, &["no result"]);
        let send = || invocation.invoke(&Clerk::new()).and_then(|()| invocation.result()?.into_rust::<String>());

        let first = send().unwrap();
        invocation.set_argument(0, "c").unwrap();
        invocation.set_selector(sel!(shout:times:));
        invocation.set_result(first + &send().unwrap()).unwrap();
    });
    let answer: String = msg_send![proxy, repeat: "ab", times: 2_usize];
    assert_eq!(answer, "ababCC");
}

#[test]
fn a_value_of_the_wrong_type_is_refused_and_changes_nothing() {
    let proxy = handler(|invocation| {
        assert_refused(invocation.set_argument(1, -1), ErrorKind::TypeMismatch, &["argument 1", "usize", "-1"]);
        assert_refused(invocation.set_argument(2, 1), ErrorKind::NotFound, &["no argument 2"]);
        invocation.invoke(&Clerk::new()).unwrap();
        assert_refused(invocation.set_result(1), ErrorKind::TypeMismatch, &["the result", "String"]);
    });
    let answer: String = msg_send![proxy, repeat: "a", times: 2_usize];
    assert_eq!(answer, "aa");
}

#[test]
fn an_object_result_must_be_of_the_sender_s_class_and_not_nil() {
    let proxy = handler(|invocation| {
        assert_refused(invocation.set_result(NSObject::new()), ErrorKind::TypeMismatch, &["Clerk", "NSObject"]);
        assert_refused(invocation.set_result(()), ErrorKind::TypeMismatch, &["Clerk", "nil"]);
        invocation.set_result(Clerk::new()).unwrap();
    });
    let clerk: Id<Clerk> = msg_send![proxy, anything];
    assert_eq!(clerk.retain_count(), Some(1));
}

#[test]
fn a_handler_that_sets_no_result_conjures_none() {
    let silent = handler(|_| ());
    let () = msg_send![silent, anything];
    let (number, object): (Result<u32, _>, Result<Option<Id<AnyObject>>, _>) =
        (try_msg_send![silent, anything], try_msg_send![silent, anything]);
    assert_refused(number, ErrorKind::NoValue, &["-[Handler anything]", "set no result", "u32"]);
    assert_refused(object, ErrorKind::NoValue, &["set no result"]);
}

#[test]
fn a_failed_send_reaches_the_sender_unless_the_handler_answers_instead() {
    let unknown: Result<(), _> = try_msg_send![passing_on(), fly];
    assert_refused(unknown, ErrorKind::UnrecognizedSelector, &["-[Clerk fly]"]);

    let forgiving = handler(|message| message.invoke(&Clerk::new()).or_else(|_| message.set_result(0)).unwrap());
    let height: u32 = msg_send![forgiving, fly];
    assert_eq!(height, 0);
}

#[test]
fn a_mutable_borrow_stays_the_sender_s_through_each_send() {
    let twice = handler(|invocation| (0..2).for_each(|_| invocation.invoke(&passing_on()).unwrap()));
    let mut bytes = vec![0_u8];
    let () = msg_send![twice, append: &[1_u8, 2][..], to: &mut bytes];
    assert_eq!(bytes, [0, 1, 2, 1, 2]);
}

#[test]
fn a_kept_invocation_has_copies_of_what_was_borrowed() {
    let (mut items, mut bytes) = (vec![1_u8], vec![0_u8]);
    let invocation = kept(|proxy| msg_send![proxy, append: &items[..], to: &mut bytes]);
    items[0] = 9;
    drop(items);
    invocation.invoke(&Clerk::new()).unwrap();
    assert_eq!((invocation.to_string(), bytes), ("append: [1] to: [0, 1]".into(), vec![0]));
}

#[test]
fn an_invocation_kept_weakly_or_by_a_handler_that_panics_holds_no_borrow() {
    let (weak, strong) = (Rc::new(RefCell::new(Weak::new())), Rc::new(RefCell::new(None)));
    let (weak_slot, strong_slot) = (weak.clone(), strong.clone());
    let () = msg_send![handler(move |invocation| _ = weak_slot.replace(invocation.into())), note: "text"];
    assert!(weak.borrow().upgrade().is_none());

    let failing = handler(move |invocation| {
        strong_slot.replace(Some(invocation.retain()));
        panic!("in the handler");
    });
    crate::support::assert_panics("in the handler", || -> () { msg_send![failing, note: &*String::from("text")] });
    assert_refused(strong.take().unwrap().argument(0), ErrorKind::NoValue, &["argument 0"]);
}

#[test]
fn a_kept_invocation_owns_its_objects() {
    let log = Log::default();
    let invocation =
        kept(|proxy| msg_send![proxy, file: &*tracked(&log, "first"), and: Some(&*tracked(&log, "second"))]);
    assert!(log.is_empty());
    invocation.set_argument(1, ()).unwrap();
    assert_eq!(log.take(), ["second"]);
    drop(invocation);
    assert_eq!(log.take(), ["first"]);
}

#[test]
fn a_value_that_cannot_be_copied_is_sent_once_and_dropped_once() {
    let log = Log::default();
    let invocation = kept(|proxy| msg_send![proxy, consume: log.token("sent")]);
    assert_refused(invocation.argument(0), ErrorKind::NoValue, &["Token", "cannot be copied"]);
    assert!(log.is_empty());
    invocation.invoke(&Clerk::new()).unwrap();
    assert_refused(invocation.invoke(&Clerk::new()), ErrorKind::NoValue, &["argument 0 is gone"]);
    drop((invocation, kept(|proxy| msg_send![proxy, consume: log.token("unsent")])));
    assert_eq!(log.take(), ["sent", "unsent"]);
}

#[test]
fn a_borrow_that_cannot_be_copied_passes_through_but_is_not_kept() {
    let log = Log::default();
    let () = msg_send![passing_on(), inspect: &log.token("first")];
    let invocation = kept(|proxy| msg_send![proxy, inspect: &log.token("second")]);
    assert_refused(invocation.invoke(&Clerk::new()), ErrorKind::NoValue, &["argument 0 is gone"]);
    assert_eq!(log.take(), ["inspected", "first", "second"]);
}

#[test]
fn an_invocation_cannot_be_changed_under_the_method_that_it_is_running() {
    let (clerk, signature) = (Clerk::new(), Signature::of::<(&str,), String>());
    let invocation = NSInvocation::with_arguments(sel!(meddle:), signature, &["intact".into()]).unwrap();
    clerk.during_call.replace(Some(invocation.clone()));
    invocation.invoke(&clerk).unwrap();
    assert_eq!(invocation.result().unwrap(), Value::from("meddle: <&str> with intact"));
}

#[test]
fn a_static_borrow_comes_back_from_a_method_but_never_from_a_value() {
    let motto = |proxy: &AnyObject| -> Result<Option<&'static str>, _> { try_msg_send![proxy, motto: true] };
    assert_eq!(motto(&passing_on()).unwrap(), Some("festina lente"));
    let forger = handler(|invocation| invocation.set_result("short-lived").unwrap());
    assert_refused(motto(&forger), ErrorKind::NoValue, &["cannot supply a borrowed"]);
}

#[test]
fn the_absence_of_a_static_borrow_is_forwarded() {
    for proxy in [passing_on(), handler(|invocation| invocation.set_result(()).unwrap())] {
        let motto: Option<&'static str> = msg_send![proxy, motto: false];
        assert_eq!(motto, None);
    }
}
