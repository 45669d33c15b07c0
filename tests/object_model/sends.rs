//! What can receive a message, and what can travel in one.

use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;

use objc_core::prelude::*;

use crate::support::{Noisy, events, log, new, subclass};

#[objc_class]
#[derive(Default)]
struct Toolbox;

#[objc_class]
impl Toolbox {
    #[objc_method]
    fn next(&self, number: i32) -> i32 {
        number + 1
    }

    #[objc_method]
    #[allow(clippy::too_many_arguments)]
    fn a(
        &self,
        a: u8,
        b: i16,
        c: f32,
        d: &str,
        e: u64,
        f: bool,
        g: char,
        h: f64,
        i: &[u8],
        j: Sel,
        k: &Toolbox,
        l: i128,
    ) -> String {
        format!("{a} {b} {c} {d} {e} {f} {g} {h} {i:?} {j} {} {l}", k.class())
    }

    #[objc_method]
    fn split(&self, text: &str, into: &mut Vec<String>, limit: Option<&usize>) -> Result<(usize, bool), String> {
        into.extend(text.split(' ').take(*limit.ok_or("no limit")?).map(String::from));
        Ok((into.len(), text.is_empty()))
    }

    #[objc_method]
    fn apply(&self, function: Box<dyn Fn(u8) -> u8>, to: HashMap<u8, Rc<u8>>) -> Box<[u8]> {
        to.values().map(|value| function(**value)).collect()
    }

    #[objc_method]
    fn consume(&self, _value: Noisy, and: Noisy) -> Noisy {
        log("running");
        and
    }

    #[objc_method]
    fn count_of(&self, object: &AnyObject) -> usize {
        object.retain_count().unwrap()
    }

    #[objc_method]
    fn either(&self, first: Option<Id<NSObject>>, or: &NSObject) -> Id<NSObject> {
        first.unwrap_or_else(|| or.retain())
    }
}

fn erased() -> Id<AnyObject> {
    Toolbox::new().upcast()
}

#[test]
fn anything_that_leads_to_an_object_is_a_receiver() {
    fn generic<T: ObjectType + ?Sized>(object: &T) -> i32 {
        msg_send![object, next: 0]
    }
    let toolbox = Toolbox::new();
    let (reference, boxed, optional) = (&*toolbox, Box::new(toolbox.clone()), Some(toolbox.clone()));
    let answers = [
        msg_send![toolbox, next: 0],
        msg_send![&toolbox, next: 0],
        msg_send![reference, next: 0],
        msg_send![&&reference, next: 0],
        msg_send![boxed, next: 0],
        msg_send![optional, next: 0],
        msg_send![optional.as_ref(), next: 0],
        msg_send![optional.as_deref(), next: 0],
        msg_send![Toolbox::new(), next: 0,],
        generic(reference),
    ];
    assert_eq!((answers, toolbox.retain_count()), ([1; 10], Some(3)));
}

#[test]
fn twelve_arguments_arrive_in_order() {
    let (typed, erased) = (Toolbox::new(), erased());
    macro_rules! send_to {
        ($receiver:expr) => {
            msg_send![$receiver, a: 1_u8, b: -2_i16, c: 3.5_f32, d: "four", e: 5_u64, f: true, g: '七', h: 8.25, i: &[9_u8][..],
                      j: sel!(ten:), k: &*typed, l: -12_i128]
        };
    }
    let called = typed.a(1, -2, 3.5, "four", 5, true, '七', 8.25, &[9], sel!(ten:), &typed, -12);
    assert_eq!([called, send_to!(typed), send_to!(erased)], ["1 -2 3.5 four 5 true 七 8.25 [9] ten: Toolbox -12"; 3]);
}

#[test]
fn a_closure_takes_twelve_arguments_too() {
    let class = subclass(NSObject::class(), "Dozen");
    let selector = Sel::register(&":".repeat(12));
    let list = |_: &NSObject, a: u8, b: u8, c: u8, d: u8, e: u8, f: u8, g: u8, h: u8, i: u8, j: u8, k: u8, l: u8| {
        [a, b, c, d, e, f, g, h, i, j, k, l]
    };
    class.add_method(selector, list).unwrap();
    let expected: [u8; 12] = std::array::from_fn(|index| index as u8);
    let arguments: (_, _, _, _, _, _, _, _, _, _, _, _) = expected.into();
    assert_eq!(new(class).send::<_, [u8; 12]>(selector, arguments).unwrap(), expected);
}

#[test]
fn ordinary_rust_types_pass_to_an_erased_receiver() {
    let (toolbox, text, limit, mut words) = (erased(), String::from("a b c"), 2_usize, Vec::<String>::new());
    let mut split = |limit: Option<&usize>| -> Result<(usize, bool), String> {
        msg_send![toolbox, split: text.as_str(), into: &mut words, limit: limit]
    };
    assert_eq!([split(Some(&limit)), split(None)], [Ok((2, false)), Err("no limit".into())]);
    assert_eq!(words, ["a", "b"]);

    let double: Box<dyn Fn(u8) -> u8> = Box::new(|number| 2 * number);
    let doubled: Box<[u8]> = msg_send![toolbox, apply: double, to: HashMap::from([(0_u8, Rc::new(4_u8))])];
    assert_eq!(*doubled, [8]);
}

#[test]
fn a_typed_send_coerces_its_arguments_as_a_call_does() {
    let (toolbox, text, mut words) = (Toolbox::new(), String::from("x"), Vec::new());
    assert_eq!(msg_send![toolbox, split: &text, into: &mut words, limit: Some(&1)], Ok((1, false)));
    assert_eq!(msg_send![toolbox, countOf: &toolbox], 1);
    assert_eq!(*msg_send![toolbox, apply: Box::new(|number| number + 1), to: [(0, Rc::new(1))].into()], [2]);
}

#[test]
fn owned_values_move_and_are_dropped_once() {
    let toolbox = erased();
    for _ in 0..2 {
        let kept: Noisy = msg_send![toolbox, consume: Noisy("spent"), and: Noisy("kept")];
        assert_eq!(events(), ["running", "spent"]);
        drop(kept);
        assert_eq!(events(), ["kept"]);
    }
    let failed: Result<(), _> = try_msg_send![toolbox, consume: Noisy("first"), and: Noisy("second")];
    assert_eq!((failed.is_err(), events()), (true, vec!["first".into(), "second".into()]));
}

#[test]
fn an_object_passes_in_any_form_and_its_count_balances() {
    let (toolbox, object) = (erased(), NSObject::new());
    for _ in 0..2 {
        let counts: [usize; 4] = [
            msg_send![toolbox, countOf: &*object],
            msg_send![toolbox, countOf: &object],
            msg_send![toolbox, countOf: Some(&object)],
            msg_send![toolbox, countOf: object.clone()],
        ];
        assert_eq!(counts, [1, 1, 1, 2]);

        let first: Id<AnyObject> = msg_send![toolbox, either: &object, or: &toolbox];
        let second: Option<Id<Toolbox>> = msg_send![toolbox, either: None::<&NSObject>, or: &toolbox];
        assert!(Id::ptr_eq(&first, &object) && Id::ptr_eq(&second.unwrap(), &toolbox));
    }
    assert_eq!((object.retain_count(), toolbox.retain_count()), (Some(1), Some(1)));
}

#[test]
fn the_receiver_and_then_each_argument_is_evaluated_once() {
    fn noted<T>(name: &str, value: T) -> T {
        log(name);
        value
    }
    let object = NSObject::new();
    msg_send![noted("receiver", Toolbox::new()), either: noted("first", None), or: noted("second", &object)];
    assert_eq!(events(), ["receiver", "first", "second"]);
}

#[test]
fn sends_of_one_selector_nest() {
    let (typed, erased) = (Toolbox::new(), erased());
    let inner = Cell::new(0);
    let outer: i32 =
        msg_send![erased, next: msg_send![typed, next: { inner.set(msg_send![erased, next: 0]); inner.get() }]];
    assert_eq!(outer, 3);
}

#[test]
fn an_argument_may_leave_the_function() {
    fn parse_next(text: &str) -> Result<i32, std::num::ParseIntError> {
        Ok(msg_send![Toolbox::new(), next: text.parse()?])
    }
    assert_eq!((parse_next("4"), parse_next("four").is_err()), (Ok(5), true));
}

#[test]
fn one_site_serves_many_classes() {
    let objects: Vec<_> = (0..64_usize)
        .map(|index| {
            let class = subclass(NSObject::class(), &format!("OneOfMany{index}"));
            class.add_method(sel!(index), move |_: &NSObject| index).unwrap();
            new(class)
        })
        .collect();
    for _ in 0..2 {
        assert!(objects.iter().map(|object| -> usize { msg_send![object, index] }).eq(0..64));
    }
}
