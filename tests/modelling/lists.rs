//! Changing a list in place, and hearing how.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use objc_core::MembersChange::{self, Inserted, Moved, Removed, Replaced, Set};
use objc_core::prelude::*;
use objc_core::{ErrorKind, Value};

use crate::support::*;

fn changes(object: &AnyObject, path: &str) -> Heard<MembersChange<i32>> {
    let heard = Rc::<RefCell<Vec<_>>>::default();
    let log = heard.clone();
    Heard(heard, object.observe_members(path, move |change| log.borrow_mut().push(change.clone())).unwrap())
}

#[test]
fn each_change_is_one_notification_with_its_kind_indexes_and_members() {
    let project = Project::new();
    let (marks, heard) = (project.mutable_array_for_key(Project::MARKS).unwrap(), changes(&project, "marks"));
    let whole = new_values(&project, Project::MARKS);
    marks.extend([1, 2, 3]).unwrap();
    marks.insert(1, 4).unwrap();
    assert_eq!(marks.replace(0, 5).unwrap(), 1);
    marks.move_member(0, 2).unwrap();
    assert_eq!((marks.remove(1).unwrap(), marks.pop().unwrap()), (2, Some(3)));
    assert_eq!((marks.len().unwrap(), marks.get(1).unwrap()), (2, 5));
    project.set_marks(vec![6]);
    marks.clear().unwrap();
    let expected = [
        Inserted { index: 0, members: vec![1, 2, 3] },
        Inserted { index: 1, members: vec![4] },
        Replaced { index: 0, old: 1, new: 5 },
        Moved { from: 0, to: 2, member: 5 },
        Removed { index: 1, members: vec![2] },
        Removed { index: 2, members: vec![3] },
        Set { old: vec![4, 5], new: vec![6] },
        Removed { index: 0, members: vec![6] },
    ];
    assert_eq!(heard.take(), expected);
    assert_eq!(whole.take()[..4], [vec![1, 2, 3], vec![1, 4, 2, 3], vec![5, 4, 2, 3], vec![4, 2, 5, 3]]);

    assert_eq!(marks.pop().unwrap(), None);
    assert_eq!(heard.take(), []);
    for change in expected.into_iter().skip(1).rev() {
        marks.apply(change.inverse()).unwrap();
    }
    assert_eq!(project.marks(), [1, 2, 3]);
}

#[test]
fn a_change_that_is_refused_loses_nothing_and_tells_nobody() {
    let project = project(&[&task("kept", 1)]);
    project.set_marks(vec![1]);
    let (marks, heard) = (project.mutable_array_for_key::<Value>("marks").unwrap(), changes(&project, "marks"));
    assert_fails(marks.insert(2, 0.into()), ErrorKind::OutOfBounds, "the index is 2, but the length is 1");
    assert_fails(marks.remove(1), ErrorKind::OutOfBounds, "`marks`");
    assert_fails(marks.get(usize::MAX), ErrorKind::OutOfBounds, "the length is 1");
    assert_fails(marks.move_member(0, 1), ErrorKind::OutOfBounds, "the index is 1");
    assert_fails(marks.extend([2.into(), "three".into()]), ErrorKind::TypeMismatch, "expected `i32`, found a string");
    assert_fails(project.mutable_array_for_key::<String>("marks").unwrap().pop(), ErrorKind::TypeMismatch, "`String`");
    assert_eq!((project.marks(), heard.take()), (vec![1], vec![]));

    assert_fails(project.mutable_array_for_key::<Value>("selected"), ErrorKind::TypeMismatch, "no list");
    assert_fails(project.mutable_array_for_key::<Value>("points"), ErrorKind::Unsupported, "read-only");
    assert_fails(project.mutable_array_for_key::<Value>("makrs"), ErrorKind::NotFound, "did you mean `marks`");
    assert_fails(project.observe_members("marks", |_: &MembersChange<String>| {}), ErrorKind::TypeMismatch, "String");
    assert_fails(project.observe_members("selected", |_: &MembersChange<i32>| {}), ErrorKind::TypeMismatch, "no list");
}

#[test]
fn a_change_made_by_an_observer_is_heard_after_the_one_that_caused_it() {
    let project = Project::new();
    let (first, weak) = (changes(&project, "marks"), Id::downgrade(&project));
    let limit = move |_: &MembersChange<i32>| {
        let marks = weak.upgrade().unwrap().mutable_array_for_key(Project::MARKS).unwrap();
        if marks.len().unwrap() > 1 {
            marks.remove(0).unwrap();
        }
    };
    let (_guard, last) = (project.observe_members(Project::MARKS, limit).unwrap(), changes(&project, "marks"));
    project.set_marks(vec![1, 2]);
    project.mutable_array_for_key(Project::MARKS).unwrap().push(3).unwrap();
    let expected = [
        Set { old: vec![], new: vec![1, 2] },
        Removed { index: 0, members: vec![1] },
        Inserted { index: 1, members: vec![3] },
        Removed { index: 0, members: vec![2] },
    ];
    assert_eq!((first.take(), last.take()), (expected.to_vec(), expected.to_vec()));
}

#[test]
fn changes_inside_a_closure_are_one_set() {
    let project = Project::new();
    let (marks, heard) = (project.mutable_array_for_key(Project::MARKS).unwrap(), changes(&project, "marks"));
    project.change_value_for_key(Project::MARKS, || (marks.push(1).unwrap(), marks.push(2).unwrap()));
    assert_eq!(heard.take(), [Set { old: vec![], new: vec![1, 2] }]);
}

#[objc_class(superclass = Project)]
#[derive(Default)]
struct SortedProject;

#[objc_class]
impl SortedProject {
    #[objc_method]
    fn set_marks(&self, mut marks: Vec<i32>) {
        marks.sort_unstable();
        msg_send![super(self), setMarks: marks]
    }
}

#[test]
fn an_overridden_setter_is_not_passed_by() {
    let project = SortedProject::new();
    let (marks, heard) = (project.mutable_array_for_key(Project::MARKS).unwrap(), changes(&project, "marks"));
    marks.extend([2, 1]).unwrap();
    assert_eq!(heard.take(), [Set { old: vec![], new: vec![1, 2] }]);
}

thread_local! {
    static READS: Cell<usize> = const { Cell::new(0) };
}

/// It counts how often it is copied.
#[derive(Encode)]
#[objc_opaque]
struct Counted;

impl Clone for Counted {
    fn clone(&self) -> Self {
        READS.set(READS.get() + 1);
        Self
    }
}

type Members = Vec<Id<Weighed>>;

#[objc_class]
#[derive(Default)]
struct Crate {
    #[objc_property]
    values: RefCell<Vec<Counted>>,
    #[objc_property]
    members: RefCell<Members>,
}

#[objc_class]
#[derive(Default)]
struct Weighed;

#[objc_class]
impl Weighed {
    #[objc_method]
    fn weight(&self) -> u32 {
        READS.set(READS.get() + 1);
        2
    }

    #[objc_method]
    fn key_paths_for_values_affecting_weight() -> Vec<String> {
        READS.set(READS.get() + 1);
        Vec::new()
    }
}

#[test]
fn an_append_reads_no_other_member() {
    let all = Crate::new();
    let (values, members) =
        (all.mutable_array_for_key(Crate::VALUES).unwrap(), all.mutable_array_for_key(Crate::MEMBERS).unwrap());
    let _guard = all.observe_members(Crate::VALUES, |_| {}).unwrap();
    let (count, sum) = (new_values(&all, Crate::VALUES.count()), new_values::<u32>(&all, "members.@sum.weight"));
    let append = || {
        READS.set(0);
        values.push(Counted).unwrap();
        members.push(Weighed::new()).unwrap();
        READS.get()
    };
    let costs: Vec<_> = (0..200).map(|_| append()).collect();
    assert!(costs[1..].iter().all(|cost| *cost == costs[1]), "{costs:?}");
    assert_eq!((count.take().pop(), sum.take().pop()), (Some(200), Some(400)));
}

#[objc_class]
#[derive(Default)]
struct Controller {
    log: RefCell<Vec<String>>,
}

#[objc_class]
impl Controller {
    #[objc_method(observeValueForKeyPath:ofObject:change:context:)]
    fn observe_value_for_key_path(&self, _: &NSString, _: &AnyObject, change: &NSKeyValueChange, _: *mut c_void) {
        let (kind, indexes) =
            (change.object_for_key(&NSString::from_str("kind")).unwrap(), change.members().map(MembersChange::indexes));
        self.log.borrow_mut().push(format!("{kind} {indexes:?} {:?} {:?}", change.old_value(), change.new_value()));
    }
}

#[test]
fn a_classic_observer_gets_foundations_kinds() {
    let (project, controller) = (Project::new(), Controller::new());
    project
        .add_observer(&controller, "marks", ObservingOptions::OLD | ObservingOptions::NEW, std::ptr::null_mut())
        .unwrap();
    let marks = project.mutable_array_for_key(Project::MARKS).unwrap();
    project.set_marks(vec![1, 2]);
    marks.replace(0, 3).unwrap();
    marks.move_member(1, 0).unwrap();
    let expected = [
        "1 None Some([]) Some([1, 2])",
        "4 Some(0..1) Some([1]) Some([3])",
        "3 Some(1..2) Some([2]) None",
        "2 Some(0..1) None Some([2])",
    ];
    assert_eq!(controller.log.take(), expected);
}

#[objc_class(thread_safe)]
#[derive(Default)]
struct Pool {
    #[objc_property]
    workers: Mutex<Vec<Id<Worker>>>,
}

#[objc_class(thread_safe)]
#[derive(Default)]
struct Worker {
    #[objc_property]
    load: AtomicU32,
}

#[test]
fn after_racing_changes_exactly_the_members_are_followed() {
    let (pool, workers) = (Pool::new(), [(); 4].map(|()| Worker::new()));
    let heard = Arc::new(AtomicUsize::new(0));
    let counter = heard.clone();
    let count = move |_: &Change<Vec<u32>>| _ = counter.fetch_add(1, Ordering::Relaxed);
    let _guard = pool.observe_shared("workers.load", count).unwrap();
    for round in 0..20 {
        std::thread::scope(|scope| {
            for seed in 0..3 {
                let (pool, workers, mut random) = (&pool, &workers, Random(round * 3 + seed));
                scope.spawn(move || {
                    let list = pool.mutable_array_for_key(Pool::WORKERS).unwrap();
                    for _ in 0..30 {
                        match random.below(5) {
                            0 | 1 => list.push(workers[random.below(4)].clone()).unwrap(),
                            _ => drop(list.pop().unwrap()),
                        }
                    }
                });
            }
        });
        for worker in &workers {
            heard.store(0, Ordering::Relaxed);
            worker.set_load(1);
            assert_eq!(heard.load(Ordering::Relaxed), usize::from(pool.workers().contains(worker)));
        }
    }
}
