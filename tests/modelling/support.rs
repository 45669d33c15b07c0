use std::cell::{Cell, RefCell};
use std::fmt::Debug;
use std::rc::Rc;

use objc_core::prelude::*;
use objc_core::{Error, ErrorKind, Guard, KeyPath, Return};

#[objc_class]
#[derive(Default)]
pub struct Chore {
    #[objc_property]
    pub title: RefCell<String>,
    #[objc_property]
    pub hours: Cell<f64>,
    #[objc_property]
    pub points: Cell<u32>,
    #[objc_property]
    pub owner: RefCell<Weak<Project>>,
}

#[objc_class]
#[derive(Default)]
pub struct Project {
    #[objc_property]
    pub tasks: RefCell<Vec<Id<Chore>>>,
    #[objc_property]
    pub parts: RefCell<Vec<Id<Project>>>,
    #[objc_property]
    pub selected: RefCell<Option<Id<Chore>>>,
    #[objc_property]
    pub marks: RefCell<Vec<i32>>,
}

#[objc_class]
impl Project {
    #[objc_property(depends_on = ["tasks.points", "parts.points"])]
    pub fn points(&self) -> u32 {
        self.tasks().iter().map(|task| task.points()).chain(self.parts().iter().map(|part| part.points())).sum()
    }
}

pub fn task(title: &str, points: u32) -> Id<Chore> {
    let task = Chore::new();
    task.set_title(title.into());
    task.set_points(points);
    task.set_hours(f64::from(points) / 2.0);
    task
}

pub fn project(tasks: &[&Id<Chore>]) -> Id<Project> {
    let project = Project::new();
    project.set_tasks(tasks.iter().copied().cloned().collect());
    project
}

/// What an observer has heard.
pub struct Heard<T>(pub Rc<RefCell<Vec<T>>>, #[expect(dead_code, reason = "it keeps the observation")] pub Guard);

impl<T> Heard<T> {
    pub fn take(&self) -> Vec<T> {
        self.0.take()
    }
}

pub fn new_values<T: Return + Clone>(object: &AnyObject, key: impl KeyPath<T>) -> Heard<T> {
    let heard = Rc::<RefCell<Vec<T>>>::default();
    let log = heard.clone();
    Heard(heard, object.observe(key, move |change| log.borrow_mut().push(change.new.clone())).unwrap())
}

#[track_caller]
pub fn assert_fails<T: Debug>(result: Result<T, Error>, kind: ErrorKind, words: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
}

/// A seeded source of numbers.
pub struct Random(pub u64);

impl Random {
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        self.0 ^ self.0 >> 32
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (self.bits() >> 33) as usize % limit
    }
}
