//! What an archive keeps.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

use objc_core::prelude::*;
use objc_core::{Archive, Error, Value};
use serde_json::json;

use crate::support::*;
use crate::values::{Point, Shape};

/// One of everything.
#[objc_class(superclass = Project)]
#[derive(Default)]
pub struct Document {
    #[objc_property]
    pub serial: u128,
    #[objc_property(readonly)]
    pub revision: AtomicU64,
    #[objc_property]
    pub ratios: Mutex<Vec<f64>>,
    #[objc_property]
    pub shape: RefCell<Shape>,
    #[objc_property]
    pub prices: RefCell<HashMap<String, Option<Option<i8>>>>,
    #[objc_property]
    pub grid: RefCell<BTreeMap<(u8, u8), Id<AnyObject>>>,
    #[objc_property]
    pub file: RefCell<PathBuf>,
    #[objc_property]
    pub pause: Cell<Duration>,
    #[objc_property]
    pub watchers: RefCell<Vec<Weak<Chore>>>,
    #[objc_property]
    pub extra: RefCell<Value>,
    #[objc_property(transient)]
    pub cache: RefCell<Rc<u8>>,
}

pub fn classes() -> [&'static Class; 3] {
    [Document::class(), Project::class(), Chore::class()]
}

pub fn load<T: ObjectType>(json: serde_json::Value, allowed: &[&Class]) -> Result<Id<T>, Error> {
    serde_json::from_value::<Archive>(json).unwrap().restore(allowed)
}

fn copy<T: ObjectType>(root: &T, allowed: &[&Class]) -> Id<T> {
    load(serde_json::to_value(Archive::of(root.as_object()).unwrap()).unwrap(), allowed).unwrap()
}

/// `tests/data/archive-1.json`, which never changes.
pub const FIRST_VERSION: &str = include_str!("../data/archive-1.json");

fn shape() -> Shape {
    Shape::Group {
        name: None,
        parts: [("all".into(), vec![Shape::Empty, Shape::Line(Point::default(), Point { x: 1.5, y: -2.0 })])].into(),
        next: None,
    }
}

pub fn document() -> Id<Document> {
    let (shared, outside) = (task("Écrire \"vite\"", 3), task("not saved", 0));
    let document = Id::new(DocumentIvars { serial: u128::MAX, revision: u64::MAX.into(), ..Default::default() });
    document.set_tasks(vec![shared.clone(), shared.clone()]);
    document.set_parts(vec![project(&[&shared])]);
    shared.set_owner(Some(document.clone().upcast()));
    document.set_ratios(vec![0.1, f64::INFINITY, f64::NAN]);
    document.set_shape(shape());
    document.set_prices([("$ref".into(), Some(None)), ("tea".into(), None)].into());
    document.set_grid([((0, 1), shared.clone().upcast()), ((2, 3), NSString::from_str("text").upcast())].into());
    document.set_file("notes/today.txt".into());
    document.set_pause(Duration::from_millis(1500));
    document.set_watchers(vec![Id::downgrade(&shared), Id::downgrade(&outside)]);
    document.set_extra(Value::List(vec![
        sel!(save:).into(),
        Chore::class().retain().into(),
        NSNumber::from_i64(7).into(),
        true.into(),
    ]));
    document.set_cache(Rc::new(9));
    document
}

#[track_caller]
fn assert_is_the_document(document: &Document) {
    let (shared, is) = (&document.tasks()[0], |own: &AnyObject, other: &AnyObject| own.as_ptr() == other.as_ptr());
    assert_eq!((shared.title(), shared.hours(), shared.points()), ("Écrire \"vite\"".into(), 1.5, 3));
    assert!(
        is(shared, &document.tasks()[1])
            && is(shared, &document.parts()[0].tasks()[0])
            && is(shared, &document.grid()[&(0, 1)])
    );
    assert!(is(&shared.owner().unwrap(), document) && is(&document.watchers()[0].upgrade().unwrap(), shared));
    assert!(document.watchers()[1].upgrade().is_none() && document.selected().is_none());
    assert_eq!((document.serial(), document.revision(), *document.cache()), (u128::MAX, u64::MAX, 0));
    assert_eq!(format!("{:?} {}", document.ratios(), document.grid()[&(2, 3)]), "[0.1, inf, NaN] text");
    assert_eq!(
        (document.shape(), document.file(), document.pause()),
        (shape(), "notes/today.txt".into(), Duration::from_millis(1500))
    );
    assert_eq!(document.prices(), [("$ref".into(), Some(None)), ("tea".into(), None)].into());
    assert_eq!(document.extra(), self::document().extra());
}

#[test]
fn the_first_version_of_the_format_opens() {
    assert_is_the_document(&serde_json::from_str::<Archive>(FIRST_VERSION).unwrap().restore(&classes()).unwrap());
}

#[test]
fn a_graph_goes_through_each_format_and_then_dies_with_its_root() {
    let archive = Archive::of(&document()).unwrap();
    let copies: [Archive; 3] = [
        serde_json::from_str(&serde_json::to_string(&archive).unwrap()).unwrap(),
        rmp_serde::from_slice(&rmp_serde::to_vec(&archive).unwrap()).unwrap(),
        toml::from_str(&toml::to_string(&archive).unwrap()).unwrap(),
    ];
    for copy in copies {
        let document = copy.restore(&classes()).unwrap();
        assert_is_the_document(&document);
        let task = Id::downgrade(&document.tasks()[0]);
        drop(document);
        assert!(task.upgrade().is_none());
    }
}

#[test]
fn a_person_may_leave_properties_out_and_write_null() {
    let json = json!({"objects": [{"properties": {"selected": null, "ratios": [1], "cache": 5}, "class": "Document"}, {"class": "Chore"}], "version": 1});
    let document: Id<Document> = load(json, &classes()).unwrap();
    assert_eq!((document.ratios(), document.shape(), document.selected()), (vec![1.0], Shape::Empty, None));
}

/// It has no default, and fields that cannot change.
#[objc_class]
pub struct Edge {
    #[objc_property]
    pub from: Id<Vertex>,
    #[objc_property]
    pub to: RefCell<Id<Vertex>>,
    visits: Cell<u8>,
}

#[objc_class]
#[derive(Default)]
pub struct Vertex {
    #[objc_property]
    pub edges: RefCell<Vec<Id<Edge>>>,
    #[objc_property]
    next: RefCell<Option<Id<Vertex>>>,
}

#[test]
fn cycles_through_fields_that_cannot_change_are_kept() {
    let vertex = Vertex::new();
    let edge = Id::new(EdgeIvars { from: vertex.clone(), to: vertex.clone().into(), visits: 3.into() });
    vertex.set_edges(vec![edge.clone()]);
    let copy = copy(&*edge, &[Edge::class(), Vertex::class()]);
    assert!(
        copy != edge && copy.from() == copy.to() && copy.from().edges() == [copy.clone()] && copy.visits.get() == 0
    );
    [edge, copy].iter().for_each(|edge| edge.from().set_edges(Vec::new()));
}

#[test]
fn a_long_chain_takes_no_stack() {
    let small_stack = std::thread::Builder::new().stack_size(512 << 10).spawn(|| {
        let link = |next, _| Some(Id::new(VertexIvars { next: RefCell::new(next), ..Default::default() }));
        let head = copy(&*(0..30_000).fold(None, link).unwrap(), &[Vertex::class()]);
        std::iter::successors(Some(head), |vertex| vertex.next()).count()
    });
    assert_eq!(small_stack.unwrap().join().unwrap(), 30_000);
}

#[objc_class]
#[derive(Default)]
struct Tag {
    #[objc_property]
    name: RefCell<String>,
}

#[objc_class]
impl Tag {
    #[objc_method(hash)]
    fn hash_value(&self) -> usize {
        self.name().len()
    }

    #[objc_method]
    fn is_equal(&self, other: &AnyObject) -> bool {
        other.downcast_ref::<Self>().is_some_and(|other| other.name() == self.name())
    }
}

#[objc_class]
#[derive(Default)]
struct Account {
    #[objc_property(get_with = |this| this.cents.get() * 2, set_with = |this, cents| this.cents.set(cents / 2))]
    cents: Cell<u32>,
    #[objc_property(set_with = |this, sets| this.sets.set(sets + 1), validate = |_, _| Err("never"))]
    sets: Cell<u32>,
    #[objc_property]
    tags: RefCell<HashSet<Id<Tag>>>,
    limit: Cell<u32>,
    tags_when_woken: Cell<usize>,
}

#[objc_class]
impl Account {
    #[objc_property]
    fn limit(&self) -> u32 {
        self.limit.get()
    }

    #[objc_method]
    fn set_limit(&self, limit: u32) {
        self.limit.set(limit);
    }

    #[objc_method]
    fn awake_from_archive(&self) {
        self.tags_when_woken.set(self.tags().len());
    }
}

#[test]
fn accessors_change_nothing_on_the_way_and_a_run_time_class_keeps_its_own() {
    let mut pair = ClassPair::allocate(Account::class(), "SavingsAccount").unwrap();
    pair.add_property::<f64>("rate").unwrap();
    let class = pair.register().unwrap();
    let account: Id<Account> = msg_send![class, new];
    let tags = || ["a", "bc"].map(|name| Id::new(TagIvars { name: RefCell::new(name.into()) }));
    account.set_cents(10);
    account.set_sets(1);
    account.set_limit(7);
    account.set_tags(tags().into());
    account.set_value_for_key("rate", 0.5).unwrap();
    let _observed = new_values(&account, Account::CENTS);

    let copy = copy(&*account, &[class, Tag::class()]);
    assert_eq!(
        (copy.class(), copy.cents(), copy.sets(), copy.limit(), copy.tags_when_woken.get()),
        (class, 10, 2, 7, 2)
    );
    assert!(copy.value_for_key::<f64>("rate").unwrap() == 0.5 && tags().iter().all(|tag| copy.tags().contains(tag)));
}
