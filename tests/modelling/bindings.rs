use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use objc_core::ErrorKind;
use objc_core::prelude::*;

use crate::racing_bindings::Meter;
use crate::support::*;
use crate::validation::Form;

#[test]
fn one_way_starts_at_once_follows_a_total_and_ends_with_its_guard() {
    let (first, label) = (task("a", 5), Chore::new());
    let project = project(&[&first]);
    let guard = label
        .bind(Chore::TITLE, &project, "tasks.@sum.points")
        .map(|total: u32| format!("{total} points"))
        .start()
        .unwrap();
    assert_eq!(label.title(), "5 points");
    project.mutable_array_for_key(Project::TASKS).unwrap().push(task("b", 1)).unwrap();
    first.set_points(2);
    assert_eq!(label.title(), "3 points");
    drop(guard);
    first.set_points(9);
    assert_eq!((label.title(), label.isa()), ("3 points".into(), Chore::class()));
}

#[test]
fn both_ways_sets_each_side_once_and_does_not_rewrite_what_was_typed() {
    let (model, field) = (task("", 5), Chore::new());
    let binding = field.bind(Chore::TITLE, &model, Chore::POINTS).map(|points: u32| points.to_string());
    let _guard = binding.filter_map_back(|text: String| text.parse::<u32>().ok()).start().unwrap();
    let (points, texts) = (new_values(&model, Chore::POINTS), new_values(&field, Chore::TITLE));
    field.set_title("007".into());
    field.set_title("7x".into());
    model.set_points(8);
    assert_eq!((points.take(), texts.take()), (vec![7, 8], vec!["007".into(), "7x".into(), "8".into()]));
}

#[test]
fn what_one_side_refuses_or_coerces_comes_back_to_the_other() {
    let (form, view, errors) = (Form::new(), Chore::new(), Rc::new(RefCell::new(Vec::new())));
    let log = errors.clone();
    let age = view
        .bind(Chore::POINTS, &form, Form::AGE)
        .both_ways()
        .on_error(move |error| log.borrow_mut().push(error.kind()));
    let _guards = (age.start().unwrap(), view.bind(Chore::TITLE, &form, Form::NAME).both_ways().start().unwrap());
    for points in [40, 200, 300] {
        view.set_points(points);
        assert_eq!((view.points(), form.age()), (40, 40));
    }
    assert_eq!(errors.take(), [ErrorKind::InvalidValue, ErrorKind::TypeMismatch]);
    view.set_title(" Ada ".into());
    assert_eq!((view.title(), form.name()), ("Ada".into(), "Ada".into()));
}

#[test]
fn a_value_that_cannot_convert_is_not_dropped_in_silence() {
    let (form, source) = (Form::new(), Chore::new());
    let _guard = form.bind(Form::AGE, &source, Chore::POINTS).start().unwrap();
    source.set_points(200);
    assert!(catch_unwind(AssertUnwindSafe(|| source.set_points(300))).is_err());
    source.set_points(3);
    assert_eq!(form.age(), 3);
}

#[test]
fn rings_end_whether_or_not_they_agree() {
    let tasks = [(); 3].map(|()| Chore::new());
    let ring = |step: u32| {
        let link = |index: usize| {
            tasks[(index + 1) % 3].bind("points", &tasks[index], "points").map(move |points: u32| points + step)
        };
        [0, 1, 2].map(|index| link(index).start().unwrap())
    };
    let guards = ring(0);
    tasks[1].set_points(4);
    assert_eq!(tasks.each_ref().map(|task| task.points()), [4, 4, 4]);
    drop(guards);
    let (_guards, heard) = (ring(1), new_values(&tasks[0], Chore::POINTS));
    tasks[0].set_points(0);
    assert!(heard.take().len() < 20);
}

#[test]
fn a_source_that_an_observer_of_the_target_corrects_is_copied_again() {
    let (source, target) = (Chore::new(), Chore::new());
    let _binding = target.bind("points", &source, "points").start().unwrap();
    let weak = Id::downgrade(&source);
    let limit = move |change: &Change<u32>| _ = (change.new > 10).then(|| weak.upgrade().unwrap().set_points(10));
    let _guard = target.observe(Chore::POINTS, limit).unwrap();
    source.set_points(50);
    assert_eq!((source.points(), target.points()), (10, 10));
}

#[test]
fn it_keeps_neither_side_alive_and_ends_with_either() {
    for survivor in 0..2 {
        let (sides, captured) = (vec![Chore::new(), Chore::new()], Rc::new(Cell::new(0)));
        let (weak, own) = (Id::downgrade(&sides[1 - survivor]), captured.clone());
        sides[0]
            .bind("points", &sides[1], "points")
            .map(move |points: u32| own.replace(points))
            .start()
            .unwrap()
            .keep();
        let survivor = sides.into_iter().nth(survivor).unwrap();
        assert!(weak.upgrade().is_none());
        assert_eq!((Rc::strong_count(&captured), survivor.isa()), (1, Chore::class()));
    }
}

#[test]
fn a_binding_that_could_not_work_does_not_start() {
    let (project, label) = (Project::new(), Chore::new());
    let start = |key, source_key| label.bind(key, &project, source_key).start();
    assert_fails(start("title", "selected.title"), ErrorKind::TypeMismatch, "`selected.title` can be nil");
    assert_fails(start("hours", "tasks.@avg.hours"), ErrorKind::TypeMismatch, "can be nil");
    assert_fails(start("title", "points"), ErrorKind::TypeMismatch, "expected `String`");
    assert_fails(start("titel", "points"), ErrorKind::NotFound, "did you mean `title`");
    assert_fails(label.bind("points", &project, "points").both_ways().start(), ErrorKind::Unsupported, "read-only");
    assert_fails(label.bind("points", &Meter::new(), "level").start(), ErrorKind::ThreadConfined, "start_shared");
    assert_eq!((project.isa(), label.isa()), (Project::class(), Chore::class()));

    let _guard =
        label.bind("title", &project, "selected.title").map(Option::<String>::unwrap_or_default).start().unwrap();
    project.set_selected(Some(task("chosen", 0)));
    assert_eq!(label.title(), "chosen");
}
