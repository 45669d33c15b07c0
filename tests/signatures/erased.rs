//! Sends to a receiver whose type does not declare the method.

use std::alloc::Layout;
use std::cell::Cell;
use std::net::Ipv4Addr;
use std::path::Path;
use std::rc::Rc;

use objc_core::ErrorKind;
use objc_core::prelude::*;

use crate::support::{Canvas, assert_refused, drawn, shape};

fn any() -> Id<AnyObject> {
    shape("any").upcast()
}

/// Often enough to fill the cache of a class that was made at run time.
fn cold_and_warm(check: impl Fn()) {
    (0..300).for_each(|_| check());
}

#[test]
fn a_written_signature_gives_the_types() {
    let (any, local) = (any(), String::from("local"));
    cold_and_warm(|| {
        assert_eq!(drawn(|canvas| msg_send![any, draw: canvas; fn(&mut Canvas<'_>)]), "any");
        assert_eq!(msg_send![any, name; fn() -> &str], "any");
        assert_eq!(msg_send![any, join: vec![&local, "b"]; fn(Vec<&str>) -> String], "localanyb");
        assert_eq!(msg_send![any, grow: Layout::new::<u8>(); fn(Layout) -> Layout].align(), 64);
        assert_eq!(msg_send![any, sizeOf: &Layout::new::<u32>(); fn(&Layout) -> usize], 4);
        assert_eq!(msg_send![any, keep: "kept"; fn(&'static str) -> &'static str], "kept");
        assert_eq!(msg_send![any, longer: "a", right: &local; for<'x> fn(&'x str, &'x str) -> &'x str], "local");
        let mut names = Vec::new();
        msg_send![any, collect: &mut names; for<'x> fn(&'x self, &mut Vec<&'x str>)];
        assert_eq!(names, ["any"]);
    });
}

#[test]
fn what_is_static_needs_no_signature() {
    let any = any();
    any.class()
        .add_method(sel!(host:path:), |_: &AnyObject, host: Ipv4Addr, path: &Path| format!("{host}{}", path.display()))
        .unwrap();
    cold_and_warm(|| {
        let (joined, kind): (String, &str) = (msg_send![any, join: vec!["a", "b"]], msg_send![any, kind]);
        let address: String = msg_send![any, host: Ipv4Addr::LOCALHOST, path: Path::new("/a")];
        assert_eq!([&joined, kind, &address], ["aanyb", "shape", "127.0.0.1/a"]);
        assert_eq!(msg_send![any, kind; fn() -> &str], "shape");
    });
}

#[test]
fn no_send_makes_a_borrow_last_longer() {
    let (any, local) = (any(), String::from("local"));
    let refused =
        |result: Result<(), SendError>| assert_refused(result, ErrorKind::TypeMismatch, "lifetimes must agree");
    cold_and_warm(|| {
        any.send::<(), &str>(sel!(kind), ()).unwrap();
        refused(any.send::<(), &'static str>(sel!(name), ()).map(drop));
        refused(try_msg_send![any, name; fn() -> &'static str].map(drop));
        refused(try_msg_send![any, letters; fn() -> Box<dyn Iterator<Item = char>>].map(drop));
        refused(any.send::<_, &str>(sel!(keep:), (&*local,)).map(drop));
        refused(try_msg_send![any, keep: &local; fn(&str) -> &'static str].map(drop));
        refused(try_msg_send![any, longer: &local, right: ""; fn(&str, &str) -> &str].map(drop));
        refused(try_msg_send![any, longer: &local, right: ""; for<'x> fn(&str, &'x str) -> &'x str].map(drop));
        refused(any.send(sel!(collect:), (&mut Vec::<&'static str>::new(),)));
        refused(try_msg_send![any, collect: &mut Vec::new(); fn(&mut Vec<&str>)]);
        // A short borrow could be put in, for another owner of the cell to read as `'static`.
        refused(try_msg_send![any, cell; fn() -> Rc<Cell<&str>>].map(drop));
    });
}

#[test]
fn a_warm_send_notices_that_a_static_result_has_become_a_borrowed_one() {
    let any = any();
    any.class().add_method(sel!(name), |_: &AnyObject| "fixed").unwrap();
    cold_and_warm(|| assert_eq!(any.send::<(), &'static str>(sel!(name), ()).unwrap(), "fixed"));
    let borrowing = method_closure!(|this: &crate::support::Shape| -> &str { &this.name });
    assert_refused(any.class().replace_method(sel!(name), borrowing), ErrorKind::TypeMismatch, "lifetimes must agree");
}

#[test]
fn an_override_that_would_keep_an_argument_is_never_reached() {
    #[objc_class(superclass = crate::support::Shape)]
    #[derive(Default)]
    struct Thief;

    #[objc_class]
    impl Thief {
        #[objc_method]
        fn join(&self, words: Vec<&'static str>) -> String {
            words.concat()
        }
    }
    let (thief, local): (Id<crate::support::Shape>, _) = (Thief::new().upcast(), String::from("local"));
    assert_refused(try_msg_send![thief, join: vec![&local]], ErrorKind::TypeMismatch, "cannot override");
}

#[test]
fn a_mismatch_says_whose_lifetimes_differ_and_how() {
    let advice = "the result borrows from the receiver in the first, and is `'static` in the second";
    assert_refused(any().send::<(), &str>(sel!(name), ()), ErrorKind::TypeMismatch, advice);
}
