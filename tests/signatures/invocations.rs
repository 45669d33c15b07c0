//! Where a message is data: `invoke`, keys and forwarding.

use std::alloc::Layout;
use std::cell::RefCell;

use objc_core::prelude::*;
use objc_core::{ErrorKind, Value};

use crate::support::{Canvas, Shape, assert_refused, drawn, shape};

/// Sends each message twice, and keeps it.
#[objc_class(superclass = NSProxy)]
struct Echo {
    target: Id<Shape>,
    kept: RefCell<Vec<Id<NSInvocation>>>,
    failures: RefCell<Vec<String>>,
}

#[objc_class]
impl Echo {
    #[objc_method]
    fn forward_invocation(&self, invocation: &NSInvocation) {
        invocation.invoke(&self.target).unwrap();
        let result = invocation.result();
        if let Err(error) = invocation.invoke(&self.target) {
            self.failures.borrow_mut().push(error.to_string());
            invocation.set_result(result.unwrap()).unwrap();
        }
        self.kept.borrow_mut().push(invocation.retain());
    }
}

fn echo() -> Id<Echo> {
    Id::new(EchoIvars {
        base: NSProxyIvars {},
        target: shape("-"),
        kept: RefCell::default(),
        failures: RefCell::default(),
    })
}

#[test]
fn a_forwarded_borrow_ends_with_the_send() {
    let (echo, local) = (echo(), String::from("a"));
    assert_eq!(drawn(|canvas| msg_send![echo, draw: canvas; fn(&mut Canvas<'_>)]), "--");
    assert_eq!(msg_send![echo, join: vec![&local, &local]; fn(Vec<&str>) -> String], "a-a");
    assert!(matches!(&echo.failures.borrow()[..], [only] if only.contains("argument 0 is gone")));
    for kept in echo.kept.take() {
        assert_refused(kept.invoke(&echo.target), ErrorKind::NoValue, "argument 0 is gone");
        assert_refused(kept.argument(0), ErrorKind::NoValue, "argument 0");
    }
}

#[test]
fn an_owned_value_of_any_type_is_kept() {
    let echo = echo();
    assert_eq!(msg_send![echo, grow: Layout::new::<u16>(); fn(Layout) -> Layout].align(), 64);
    let kept = echo.kept.take().remove(0);
    kept.invoke(&echo.target).unwrap();
    assert!(
        matches!(kept.argument(0), Ok(Value::Other(layout)) if layout.downcast_ref() == Some(&Layout::new::<u16>()))
    );
}

#[test]
fn a_borrow_that_outlasts_the_call_is_not_forwarded() {
    #[objc_class]
    #[derive(Default)]
    struct Lender;

    #[objc_class]
    impl Lender {
        #[objc_method]
        fn forwarding_target_for_selector(&self, _: Sel) -> Option<Id<AnyObject>> {
            Some(shape("gone after the send").upcast())
        }
    }
    for any in [echo().upcast::<AnyObject>(), Lender::new().upcast()] {
        let refused = |result: Result<(), SendError>| {
            assert_refused(result, ErrorKind::UnrecognizedSelector, "cannot be forwarded")
        };
        refused(try_msg_send![any, name; fn() -> &str].map(drop));
        refused(try_msg_send![any, collect: &mut Vec::new(); for<'a> fn(&'a self, &mut Vec<&'a str>)]);
    }
    assert_refused(Lender::new().invoke("name", &[]), ErrorKind::UnrecognizedSelector, "cannot be forwarded");
}

#[test]
fn a_borrowed_result_becomes_a_copy() {
    let shape = shape("abc");
    assert_eq!(shape.invoke("name", &[]).unwrap(), "abc".into());
    assert_eq!(shape.value_for_key::<Option<String>>("nickname").unwrap().unwrap(), "ab");
    assert!(shape.value_for_key::<&'static str>("name").is_err());
    assert_refused(shape.invoke("letters", &[]), ErrorKind::NoValue, "borrows and cannot be copied");
}

#[test]
fn a_value_supplies_an_owned_argument_and_no_borrowed_one() {
    let shape = shape("abc");
    let grown = shape.invoke("grow:", &[Value::opaque(Layout::new::<u8>())]).unwrap();
    assert!(matches!(grown, Value::Other(layout) if layout.downcast_ref().map(Layout::align) == Some(64)));
    assert_refused(shape.invoke("grow:", &[1.into()]), ErrorKind::TypeMismatch, "argument 0: expected `Layout`");
    assert_refused(shape.invoke("draw:", &[Value::Nil]), ErrorKind::TypeMismatch, "argument 0: a `&mut ");
    assert_refused(shape.invoke("longer:right:", &["a".into(), "b".into()]), ErrorKind::TypeMismatch, "no `Value`");
}

#[test]
fn a_sender_cannot_have_a_static_reference_reborrowed() {
    use objc_core::__private::{AnyShape, Gives, ReferenceShape, Site, Takes, Written, WrittenTypes, send_typed};

    static SITE: Site = Site::new("keep:");
    type Kept = &'static mut Canvas<'static>;
    type Argument = Written<false, false, Kept, Takes<fn(&'static mut Canvas<'_>)>, ReferenceShape>;
    type Carriage = WrittenTypes<(Argument,), Written<true, false, (), Gives<fn(&())>, AnyShape>, ()>;

    let class = ClassPair::allocate(NSObject::class(), "Keeper").unwrap().register().unwrap();
    class.isa().add_method(sel!(keep:), method_closure!(|_: &Class, _: &'static mut Canvas<'_>| {})).unwrap();
    let panic = std::panic::catch_unwind(|| {
        static LEAKED: std::sync::Mutex<Vec<usize>> = std::sync::Mutex::new(Vec::new());
        let kept: Kept = Box::leak(Box::new(Canvas(Box::leak(Box::default()))));
        // So that a leak checker still finds it.
        LEAKED.lock().unwrap().push(std::ptr::from_ref(kept).addr());
        send_typed::<0, Carriage, _, _, ()>(class, &SITE, (kept,));
    });
    assert!(panic.unwrap_err().downcast_ref::<String>().unwrap().contains("lifetimes must agree"));
}
