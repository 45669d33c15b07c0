//! Results that borrow, and lifetimes that are shared.

use std::cell::{Ref, RefCell};

use objc_core::prelude::*;

use crate::support::{Shape, ShapeIvars, shape};

#[objc_class(superclass = Shape)]
struct Ring {
    notes: RefCell<Vec<String>>,
    hole: Id<Shape>,
}

#[objc_class]
impl Ring {
    #[objc_method]
    fn name(&self) -> &str {
        msg_send![super(self), name].trim()
    }

    /// The lifetimes have other names and another order than the superclass's.
    #[objc_method]
    #[allow(clippy::extra_unused_lifetimes)]
    fn collect<'unused, 'me>(&'me self, names: &mut Vec<&'me str>) {
        msg_send![super(self), collect: names];
        self.hole.collect(names);
    }

    #[objc_method]
    fn longer<'b>(&self, left: &'b str, right: &'b str) -> &'b str {
        msg_send![super(self), longer: right, right: left]
    }

    #[objc_method]
    fn notes(&self) -> Ref<'_, Vec<String>> {
        self.notes.borrow()
    }

    #[objc_method]
    fn hole(&self) -> &Shape {
        &self.hole
    }

    #[objc_method]
    #[allow(clippy::needless_lifetimes)]
    fn checked<'a>(&'a self, is_wanted: bool) -> Result<&'a str, &'static str> {
        if is_wanted { Ok(&self.name) } else { Err("unwanted") }
    }
}

#[objc_class(superclass = Shape)]
#[derive(Default)]
struct Dot;

#[objc_class]
impl Dot {
    #[objc_method]
    fn name(&self) -> &'static str {
        "dot"
    }

    #[objc_method]
    fn nickname(&self) -> Option<&'static str> {
        Some(".")
    }
}

fn ring() -> Id<Ring> {
    Id::new(RingIvars {
        base: ShapeIvars { name: " ring ".into() },
        notes: vec!["note".into()].into(),
        hole: shape("hole"),
    })
}

#[test]
fn a_result_borrows_from_the_receiver() {
    let ring = ring();
    let shape: &Shape = &ring;
    assert!(std::ptr::eq(shape.name(), &ring.name[1..5]));
    assert_eq!((shape.kind(), shape.letters().count(), ring.hole().name()), ("shape", 6, "hole"));
    assert_eq!((ring.checked(true), ring.checked(false)), (Ok(" ring "), Err("unwanted")));

    let _trace = ring.trace(|_| {}).unwrap();
    let notes = ring.notes();
    assert!(ring.notes.try_borrow_mut().is_err() && notes[0] == "note");
    drop(notes);
    assert!(ring.notes.try_borrow_mut().is_ok());
}

#[test]
fn an_override_may_return_a_static_reference() {
    let dot: Id<Shape> = Dot::new().upcast();
    let name: &'static str = Dot::new().name();
    assert_eq!((dot.name(), dot.nickname(), name), ("dot", Some("."), "dot"));
}

#[test]
fn a_lifetime_is_shared_between_arguments_the_receiver_and_the_result() {
    let (left, right, ring, mut names) = (String::from("ab"), String::from("cd"), ring().upcast::<Shape>(), Vec::new());
    ring.collect(&mut names);
    assert_eq!(names, [" ring ", "hole"]);
    let longer = ring.longer(&left, &right);
    drop(ring);
    assert_eq!(longer, "cd");
}

#[test]
fn nil_answers_none_and_has_no_reference() {
    let nil: Option<Id<Shape>> = None;
    assert_eq!(msg_send![nil, nickname], None);
    assert!(try_msg_send![nil, name].unwrap_err().to_string().contains("`&str` has no zero value"));
}
