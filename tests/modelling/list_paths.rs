//! Key paths, dependent keys and observers that reach into a list.

use std::cell::RefCell;
use std::collections::BTreeMap;

use objc_core::prelude::*;
use objc_core::{ErrorKind, Value};

use crate::support::*;

#[test]
fn a_path_reads_and_sets_each_member() {
    let (whole, part) = (Project::new(), project(&[&task("a", 1), &task("b", 4)]));
    whole.set_parts(vec![part.clone(), Project::new()]);
    assert_eq!(part.value_for_key(Project::TASKS.then(Chore::POINTS)).unwrap(), [1, 4]);
    assert_eq!(
        whole.value_for_key(Project::PARTS.then(Project::TASKS).then(Chore::POINTS)).unwrap(),
        [vec![1, 4], vec![]]
    );
    whole.set_value_for_key("parts.tasks.points", 7).unwrap();
    assert_eq!(whole.points(), 14);
}

#[test]
fn the_operators() {
    let (whole, part) = (Project::new(), project(&[&task("b", 1), &task("a", 4)]));
    whole.set_parts(vec![part.clone(), project(&[&task("c", 10)])]);
    part.set_marks(vec![3, -2]);
    assert_eq!(part.value_for_key(Project::TASKS.count()).unwrap(), 2);
    assert_eq!(part.value_for_key(Project::TASKS.sum(Chore::HOURS)).unwrap(), 2.5);
    assert_eq!(part.value_for_key(Project::TASKS.avg(Chore::POINTS)).unwrap(), Some(2.5));
    assert_eq!(part.value_for_key(Project::TASKS.min(Chore::TITLE)).unwrap(), Some("a".into()));
    assert_eq!(part.value_for_key(Project::TASKS.max(Chore::POINTS)).unwrap(), Some(4));
    let read = |object: &AnyObject, path| object.value_for_key::<Value>(path).unwrap().to_string();
    assert_eq!(
        ["marks.@sum", "marks.@min.self", "tasks.@max.title.length"].map(|path| read(&part, path)),
        ["1", "-2", "1"]
    );
    let nested =
        ["parts.tasks.@count", "parts.tasks.@sum.points", "parts.@max.tasks.@sum.points", "parts.@avg.tasks.points"];
    assert_eq!(nested.map(|path| read(&whole, path)), ["3", "15", "10", "5"]);
    let empty =
        ["tasks.@count", "tasks.@sum.hours", "tasks.@avg.hours", "tasks.@max.hours", "selected.owner.tasks.@count"];
    assert_eq!(empty.map(|path| read(&whole, path)), ["0", "0", "nil", "nil", "0"]);
}

#[test]
fn a_wrong_path_is_an_error_with_or_without_members() {
    for project in [Project::new(), project(&[&task("a", 1)])] {
        let read = |path| project.value_for_key::<Value>(path);
        assert_fails(read("tasks.huors"), ErrorKind::NotFound, "did you mean `hours`");
        assert_fails(read("tasks.@sum.huors"), ErrorKind::NotFound, "did you mean `hours`");
        assert_fails(read("tasks.@total.hours"), ErrorKind::NotFound, "there is no operator `@total`");
        assert_fails(read("tasks.@count.hours"), ErrorKind::InvalidName, "`@count` ends a path");
        assert_fails(read("points.@count"), ErrorKind::TypeMismatch, "needs a list or a map");
        assert_fails(project.set_value_for_key("tasks.@count", 1), ErrorKind::Unsupported, "read-only");
        assert_fails(project.set_value_for_key("tasks.huors", 1), ErrorKind::NotFound, "`huors`");

        assert_fails(project.observe("tasks.huors", |_: &Change<Value>| {}), ErrorKind::NotFound, "`huors`");
        assert_fails(project.observe("tasks.hours", |_: &Change<f64>| {}), ErrorKind::TypeMismatch, "a list");
        assert_fails(project.observe("tasks.title", |_: &Change<Vec<f64>>| {}), ErrorKind::TypeMismatch, "f64");
        assert_fails(project.observe("tasks.@sum.hours", |_: &Change<u32>| {}), ErrorKind::TypeMismatch, "float");
        assert_fails(project.observe("tasks.@max.hours", |_: &Change<f64>| {}), ErrorKind::TypeMismatch, "nil");
        assert_fails(
            project.observe("tasks.owner.points", |_: &Change<Vec<u32>>| {}),
            ErrorKind::TypeMismatch,
            "<u32>",
        );
    }
    assert_fails(
        project(&[&task("a", 1)]).value_for_key::<Value>("tasks.@sum.title"),
        ErrorKind::TypeMismatch,
        "a string cannot be added",
    );
}

#[test]
fn members_are_followed_as_they_come_and_go_and_one_listed_twice_counts_once() {
    let (twice, other) = (task("twice", 1), task("other", 10));
    let project = project(&[&twice]);
    let tasks = project.mutable_array_for_key(Project::TASKS).unwrap();
    let (total, sum) = (new_values(&project, Project::POINTS), new_values(&project, Project::TASKS.sum(Chore::POINTS)));
    tasks.push(twice.clone()).unwrap();
    twice.set_points(2);
    tasks.replace(0, other.clone()).unwrap();
    twice.set_points(3);
    tasks.pop().unwrap();
    twice.set_points(100);
    other.set_points(20);
    assert_eq!((total.take(), sum.take()), (vec![2, 4, 12, 13, 10, 20], vec![2, 4, 12, 13, 10, 20]));
    assert_eq!(twice.isa(), Chore::class());
}

#[test]
fn random_changes_are_each_heard_once_with_the_right_total() {
    let (mut random, tasks) = (Random(7), Vec::from_iter((0..6).map(|points| task("", points))));
    let projects = [(); 3].map(|()| Project::new());
    projects[0].set_parts(vec![projects[1].clone(), projects[2].clone(), projects[1].clone()]);
    let heard =
        [new_values(&projects[0], Project::POINTS), new_values(&projects[0], Project::TASKS.sum(Chore::POINTS))];
    for _ in 0..3000 {
        let (index, task) = (random.below(3), tasks[random.below(6)].clone());
        let list = projects[index].mutable_array_for_key(Project::TASKS).unwrap();
        let (len, mut matters) = (list.len().unwrap(), [true, index == 0]);
        match random.below(if len == 0 { 3 } else { 8 }) {
            0 => list.push(task).unwrap(),
            1 => list.insert(random.below(len + 1), task).unwrap(),
            2 => {
                matters =
                    [&projects[..], &projects[..1]].map(|some| some.iter().any(|own| own.tasks().contains(&task)));
                task.set_points(random.below(100) as u32);
            }
            3 | 4 => drop(list.remove(random.below(len)).unwrap()),
            5 => drop(list.replace(random.below(len), task).unwrap()),
            6 => list.move_member(random.below(len), random.below(len)).unwrap(),
            _ => projects[index].set_tasks(vec![task; random.below(20)]),
        }
        let totals = [projects[0].points(), projects[0].tasks().iter().map(|task| task.points()).sum()];
        for side in 0..2 {
            assert_eq!(heard[side].take(), Vec::from_iter(matters[side].then_some(totals[side])));
        }
    }
}

#[test]
fn a_list_may_be_longer_than_a_chain_of_keys() {
    let (project, last) = (Project::new(), task("last", 0));
    project.set_tasks((0..51_000).map(|_| Chore::new()).chain([last.clone()]).collect());
    let total = new_values(&project, Project::POINTS);
    last.set_points(5);
    assert_eq!(total.take(), [5]);
}

#[objc_class]
#[derive(Default)]
struct Board {
    #[objc_property]
    columns: RefCell<BTreeMap<String, Id<Chore>>>,
    #[objc_property]
    watched: RefCell<Vec<Weak<Chore>>>,
}

#[test]
fn a_path_reaches_a_maps_values_and_weak_members() {
    let (board, task) = (Board::new(), task("a", 1));
    let sums = ["columns.@sum.points", "watched.@sum.points"].map(|path| new_values::<u32>(&board, path));
    board.set_columns([("first".into(), task.clone())].into());
    board.mutable_array_for_key(Board::WATCHED).unwrap().push(Id::downgrade(&task)).unwrap();
    task.set_points(2);
    assert_eq!(sums.each_ref().map(Heard::take), [[1, 2], [1, 2]]);
}
