//! What cannot be saved, and what is not loaded.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use objc_core::prelude::*;
use objc_core::{Archive, ErrorKind, Value};
use serde_json::json;

use crate::saving::{Document, Edge, Vertex, classes, load};
use crate::support::*;

#[derive(Encode, Clone, Copy, Default)]
struct Label(&'static str);

#[objc_class]
#[derive(Default)]
struct Labelled {
    #[objc_property]
    label: Cell<Label>,
}

#[objc_class]
struct Socket {
    _port: std::num::NonZeroU16,
}

#[objc_class]
struct Holder {
    #[objc_property]
    held: RefCell<Id<AnyObject>>,
}

#[test]
fn what_cannot_be_saved_is_an_error_that_names_the_property() {
    let (project, document) = (Project::new(), Document::new());
    project.set_parts(vec![Project::new(), document.clone().upcast()]);
    let save = |extra: Value| {
        document.set_extra(extra);
        Archive::of(&project)
    };
    assert_fails(
        save(Value::new(Rc::new(1))),
        ErrorKind::Unsupported,
        "cannot save `parts[1].extra` (object 2): a `Rc<i32>` shows no structure; mark the property `transient`",
    );
    assert_fails(
        save(Labelled::new().into()),
        ErrorKind::Unsupported,
        "`parts[1].extra.label` (object 3): a `modelling::saving_refusals::Label` cannot be made from data",
    );
    assert_fails(
        save(Id::new(SocketIvars { _port: 1.try_into().unwrap() }).into()),
        ErrorKind::Unsupported,
        "the field `_port` of Socket",
    );
    assert_fails(save(NSError::with_description("", 0, "").into()), ErrorKind::Unsupported, "the state of NSError");

    let nested = |depth| (0..depth).fold(Value::from(1), |inner, _| vec![inner].into());
    assert_fails(save(nested(97)), ErrorKind::Unsupported, "nests at most 96 deep");
    serde_json::from_str::<Archive>(&serde_json::to_string(&save(nested(96)).unwrap()).unwrap()).unwrap();

    let holder = Id::new(HolderIvars { held: RefCell::new(project.clone().upcast()) });
    holder.set_held(holder.clone().upcast());
    assert_fails(Archive::of(&holder), ErrorKind::Cycle, "cannot save `held`");
    holder.set_held(project.upcast());
}

#[test]
fn a_bad_archive_is_an_error_with_its_path() {
    let with_task = |task| json!({"version": 1, "objects": [{"class": "Project", "properties": {"tasks": [{"$ref": 2}, {"$ref": 1}]}}, task, {"class": "Chore"}]});
    let fails = |properties, kind, words| {
        assert_fails(
            load::<Project>(with_task(json!({"class": "Chore", "properties": properties})), &classes()),
            kind,
            words,
        )
    };
    fails(
        json!({"huors": 1}),
        ErrorKind::NotFound,
        "cannot load `tasks[1].huors` (object 1): Chore saves no such property; did you mean `hours`?",
    );
    fails(
        json!({"points": "many"}),
        ErrorKind::TypeMismatch,
        "`tasks[1].points` (object 1): expected `u32`, found a string",
    );
    fails(json!({"points": -1}), ErrorKind::TypeMismatch, "found the integer -1");
    fails(
        json!({"owner": {"$ref": 3}}),
        ErrorKind::InvalidArchive,
        "`tasks[1].owner` (object 1): it refers to none of the archive's 3 objects",
    );
    fails(json!({"owner": {"$ref": -1}}), ErrorKind::InvalidArchive, "refers to none");
    fails(json!({"owner": {"$ref": "0"}}), ErrorKind::InvalidArchive, r#""$ref" is no tag, or has the wrong contents"#);
    fails(json!({"owner": {"$ref": 2}}), ErrorKind::TypeMismatch, "found an instance of Chore");
    fails(json!({"owner": {"$class": "NSObject"}}), ErrorKind::InvalidArchive, "not among those allowed");
    fails(json!({"a\nb": 1}), ErrorKind::NotFound, r"`tasks[1].a\nb`");

    let document = with_task(json!({"class": "Document"}));
    assert_fails(
        load::<Project>(document, &classes()[1..]),
        ErrorKind::InvalidArchive,
        r#"`tasks[1]` (object 1): the class "Document" is not"#,
    );
    assert_fails(
        load::<Chore>(with_task(json!({"class": "Chore"})), &classes()),
        ErrorKind::TypeMismatch,
        "found an instance of Project",
    );
    let edge =
        json!({"version": 1, "objects": [{"class": "Edge", "properties": {"to": {"$ref": 1}}}, {"class": "Vertex"}]});
    assert_fails(
        load::<Edge>(edge, &[Edge::class(), Vertex::class()]),
        ErrorKind::InvalidArchive,
        "`from` (object 0): it is missing",
    );
    let twice: Archive = serde_json::from_str(
        r#"{"version": 1, "objects": [{"class": "Chore", "properties": {"points": 1, "points": 2}}]}"#,
    )
    .unwrap();
    assert_fails(twice.restore::<Chore>(&classes()), ErrorKind::InvalidArchive, "there twice");
}

#[test]
fn what_is_no_archive_is_refused_as_it_is_read() {
    let deep = (0..110).fold(json!(1), |inner, _| json!([inner]));
    let inputs = [
        (json!({"version": 2, "things": []}), "the archive has version 2"),
        (json!([]), "this is no archive"),
        (json!({"version": 1, "objects": []}), "has no objects"),
        (
            json!({"version": 1, "objects": [{"class": "Chore", "propertys": {}}]}),
            r#"object 0: the key "propertys" is unknown"#,
        ),
        (deep, "nests at most 100 deep"),
    ];
    for (input, words) in inputs {
        let error = serde_json::from_value::<Archive>(input).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

thread_local! {
    static LIVING: Cell<i32> = const { Cell::new(0) };
}

#[objc_class]
#[derive(Default)]
struct Ring {
    #[objc_property]
    next: RefCell<Option<Id<Ring>>>,
}

#[objc_class]
impl Ring {
    #[objc_constructed]
    fn count(&self) {
        LIVING.set(LIVING.get() + 1);
    }

    #[objc_method]
    fn awake_from_archive(&self) -> Result<(), String> {
        Err("the ring is too small".into())
    }
}

impl Drop for Ring {
    fn drop(&mut self) {
        LIVING.set(LIVING.get() - 1);
    }
}

#[test]
fn a_failed_load_leaves_no_cycle_behind() {
    let link = |next| json!({"class": "Ring", "properties": {"next": {"$ref": next}}});
    let ring = load::<Ring>(json!({"version": 1, "objects": [link(1), link(0)]}), &[Ring::class()]);
    assert_fails(ring, ErrorKind::MethodFailed, "the ring is too small");
    assert_eq!(LIVING.get(), 0);
}
