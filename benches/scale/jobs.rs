//! The jobs, each a function of its size.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::hint::black_box;
use std::ptr;
use std::rc::Rc;

use objc_core::prelude::*;
use objc_core::{ProtocolBuilder, Value};

use crate::models;

type Job = (&'static str, usize, fn(usize));

pub const JOBS: &[Job] = &[
    ("Classes, each made, found and sent to", 100_000, classes),
    ("Classes, each made and then disposed of", 100_000, disposed_classes),
    ("Selectors, each registered twice", 1_000_000, selectors),
    ("Methods of one class, each added and sent", 100_000, methods),
    ("Levels of a hierarchy, each sent to", 1_000, hierarchy),
    ("Observers of one object, told and removed", 100_000, observers),
    ("Observed objects, set and dropped", 100_000, observed_objects),
    ("Hooks on a class, each called and removed", 1_000_000, class_hooks),
    ("Hooks on an object, each called and removed", 1_000_000, object_hooks),
    ("Exchanges of two methods, each sent", 1_000_000, exchanges),
    ("Unknown keys and selectors, each asked about", 100_000, unknown_names),
    ("Mocks, each hooked, used and disposed of", 100_000, mocks),
    ("Closures, each installed, sent and replaced", 1_000_000, replaced_closures),
    ("Observer objects, each added and then dropped", 100_000, dead_observers),
    ("Links appended under an observed dependent key", 20_000, appended_links),
    ("Ivars of one class", 100_000, ivars),
    ("Properties of one class", 100_000, properties),
    ("Protocols of one class", 100_000, protocols),
    ("Links of one chain, made and dropped", 1_000_000, chain),
    ("Members appended under an observer and a bound total", 100_000, models::appended_members),
    ("Objects in one list, saved as JSON and loaded", 1_000_000, models::saved_list),
    ("Objects in one chain, saved as JSON and loaded", 1_000_000, models::saved_chain),
    ("Near-identical names, interned and put in a set", 100_000, colliding_names),
];

#[objc_class]
#[derive(Default)]
pub struct Dial {
    #[objc_property]
    level: Cell<u32>,
}

#[objc_class]
impl Dial {
    #[objc_method]
    fn one(&self) -> usize {
        1
    }

    #[objc_method]
    fn two(&self) -> usize {
        2
    }
}

/// Makes a subclass with a method of its own, and sends an instance that and an inherited one.
fn subclass(superclass: &'static Class, index: usize) -> &'static Class {
    let name = format!("Dial{index}");
    let mut pair = ClassPair::allocate(superclass, &name).unwrap();
    pair.add_method(sel!(two), move |_: &Dial| index).unwrap();
    pair.register().unwrap();
    let dial: Id<Dial> = msg_send![Class::named(&name).unwrap(), new];
    assert_eq!((dial.one(), dial.two()), (1, index));
    dial.class()
}

fn classes(count: usize) {
    (0..count).for_each(|index| _ = subclass(Dial::class(), index));
}

fn disposed_classes(count: usize) {
    let classes: Vec<_> = (0..count).map(|index| subclass(Dial::class(), index)).collect();
    classes.into_iter().for_each(|class| class.dispose().unwrap());
}

fn selectors(count: usize) {
    (0..count).chain(0..count).for_each(|index| _ = black_box(Sel::register(&format!("message{index}:"))));
}

fn methods(count: usize) {
    let dial = Dial::new();
    for index in 0..count {
        let selector = Sel::register(&format!("method{index}"));
        Dial::class().add_method(selector, move |_: &Dial| index).unwrap();
        assert_eq!(dial.send::<(), usize>(selector, ()).unwrap(), index);
    }
}

fn hierarchy(depth: usize) {
    (0..depth).fold(Dial::class(), subclass);
}

fn observers(count: usize) {
    let (dial, heard) = (Dial::new(), Rc::new(Cell::new(0)));
    let observe = |_| {
        let heard = heard.clone();
        dial.observe("level", move |_: &Change<u32>| heard.update(|count| count + 1)).unwrap()
    };
    let guards: Vec<_> = (0..count).map(observe).collect();
    dial.set_level(1);
    drop(guards);
    dial.set_level(2);
    assert_eq!(heard.get(), count);
}

fn observed_objects(count: usize) {
    let dials: Vec<_> = (0..count).map(|_| Dial::new()).collect();
    dials.iter().for_each(|dial| dial.observe("level", |change: &Change<u32>| _ = black_box(change)).unwrap().keep());
    dials.iter().for_each(|dial| dial.set_level(1));
}

fn class_hooks(count: usize) {
    let dial = Dial::new();
    for index in 0..count {
        let _guard = Dial::class().hook(sel!(one), move |_: &Dial, one: &dyn Fn() -> usize| one() + index).unwrap();
        assert_eq!(dial.one(), 1 + index);
    }
}

fn object_hooks(count: usize) {
    let dial = Dial::new();
    for index in 0..count {
        let _guard = dial.hook(sel!(one), move |_: &Dial, one: &dyn Fn() -> usize| one() + index).unwrap();
        assert_eq!(dial.one(), 1 + index);
    }
}

fn exchanges(count: usize) {
    let dial = Dial::new();
    for index in 0..count {
        Dial::class().exchange_methods(sel!(one), sel!(two)).unwrap();
        assert_eq!(dial.one(), 2 - index % 2);
    }
}

fn unknown_names(count: usize) {
    let dial = Dial::new();
    for name in (0..count).map(|index| format!("unknown{index}")) {
        assert!(dial.invoke(&name, &[]).is_err() && dial.value_for_key::<Value>(&name).is_err());
    }
}

fn mocks(count: usize) {
    for index in 0..count {
        let mut pair = ClassPair::allocate(Dial::class(), "Mock").unwrap();
        let text = index.to_string();
        pair.add_method(sel!(two), move |_: &Dial| text.len()).unwrap();
        let mock = pair.register().unwrap();
        let _guard = Dial::class().hook(sel!(one), |_: &Dial, _: &dyn Fn() -> usize| 0_usize).unwrap();
        let dial: Id<Dial> = msg_send![mock, new];
        assert!(dial.one() < dial.two());
        mock.dispose().unwrap();
    }
}

fn replaced_closures(count: usize) {
    let dial = Dial::new();
    for index in 0..count {
        let capture = Box::new(index);
        Dial::class().replace_method(sel!(one), move |_: &Dial| *capture).unwrap();
        assert_eq!(dial.one(), index);
    }
}

/// The observed object outlives the job, so that what it keeps is counted.
fn dead_observers(count: usize) {
    let dial = Box::leak(Box::new(Dial::new()));
    for _ in 0..count {
        dial.add_observer(&NSObject::new(), "level", ObservingOptions::NEW, ptr::null_mut()).unwrap();
    }
}

#[objc_class]
#[derive(Default)]
struct Link {
    #[objc_property]
    next: RefCell<Option<Id<Link>>>,
}

#[objc_class]
impl Link {
    #[objc_property(depends_on = ["next.revision"])]
    fn revision(&self) -> u8 {
        0
    }
}

fn appended_links(count: usize) {
    let (head, heard) = (Link::new(), Rc::new(Cell::new(0)));
    let counter = heard.clone();
    let _guard = head.observe(Link::REVISION, move |_| counter.update(|count| count + 1)).unwrap();
    let mut tail = head.clone();
    for _ in 0..count {
        let new = Link::new();
        tail.set_next(Some(new.clone()));
        tail = new;
    }
    assert_eq!(heard.get(), count);
}

fn with_members(count: usize, add: fn(&mut ClassPair, &str)) {
    let mut pair = ClassPair::allocate(Dial::class(), "Large").unwrap();
    for index in 0..count {
        add(&mut pair, &format!("member{index}"));
    }
    pair.register().unwrap().instantiate().unwrap();
}

fn ivars(count: usize) {
    with_members(count, |pair, name| _ = pair.add_ivar::<u8>(name).unwrap());
}

fn properties(count: usize) {
    with_members(count, |pair, name| _ = pair.add_property::<u8>(name).unwrap());
}

fn protocols(count: usize) {
    with_members(count, |pair, name| assert!(pair.add_protocol(ProtocolBuilder::new(name).register().unwrap())));
}

fn chain(count: usize) {
    drop((0..count).fold(None, |next, _| Some(Id::new(LinkIvars { next: next.into() }))));
}

/// Names that differ only in the last byte of each word, which a multiplying hash without a seed hardly mixes down.
fn colliding_names(count: usize) {
    let name = |index: usize| -> String {
        (0..4).flat_map(|word| "message".chars().chain([char::from(b'A' + (index >> (5 * word) & 31) as u8)])).collect()
    };
    let strings: HashSet<_> = (0..count).map(|index| NSString::from_str(Sel::register(&name(index)).name())).collect();
    assert_eq!(strings.len(), count);
}
