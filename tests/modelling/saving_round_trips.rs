//! Seeded graphs and seeded damage.

use objc_core::prelude::*;
use objc_core::{Archive, Value};

use crate::saving::{Document, DocumentIvars, FIRST_VERSION, classes};
use crate::support::*;
use crate::values::{Point, Shape};

fn text(random: &mut Random) -> String {
    ["", "$ref", "Some", "a.b", "\0\n\"", "ü🦀", "null", "1"][random.below(8)].into()
}

fn float(random: &mut Random) -> f64 {
    Some(f64::from_bits(random.bits())).filter(|float| !float.is_nan()).unwrap_or(-0.0)
}

fn shape(random: &mut Random, depth: usize) -> Shape {
    match random.below(if depth == 0 { 2 } else { 3 }) {
        0 => Shape::Empty,
        1 => Shape::Dot(Point { x: float(random), y: 1.0 }),
        _ => Shape::Group {
            name: (random.below(2) == 0).then(|| text(random)),
            parts: (0..random.below(3)).map(|_| (text(random), vec![shape(random, depth - 1)])).collect(),
            next: (random.below(2) == 0).then(|| Box::new(shape(random, depth - 1))),
        },
    }
}

fn value(random: &mut Random, depth: usize) -> Value {
    match random.below(if depth == 0 { 4 } else { 6 }) {
        0 => Value::Nil,
        1 => text(random).into(),
        2 => float(random).into(),
        3 => Value::Int(i128::from(random.bits().cast_signed()) << random.below(64)),
        4 => (0..random.below(3)).map(|_| value(random, depth - 1)).collect(),
        _ => Value::Map((0..random.below(3)).map(|_| (value(random, depth - 1), value(random, depth - 1))).collect()),
    }
}

/// Each document holds the next, and any others.
fn graph(random: &mut Random) -> Vec<Id<Document>> {
    let tasks: Vec<_> = (0..4).map(|_| task(&text(random), random.bits() as u32)).collect();
    let new =
        |_| Id::new(DocumentIvars { serial: u128::from(random.bits()) << random.below(65), ..Default::default() });
    let documents: Vec<_> = (0..5).map(new).collect();
    let any = |random: &mut Random| documents[random.below(5)].clone().upcast::<Project>();
    tasks.iter().for_each(|task| task.set_owner(Some(any(random))));
    for (index, document) in documents.iter().enumerate() {
        document.set_parts(vec![documents[(index + 1) % 5].clone().upcast(), any(random)]);
        document.set_tasks((0..random.below(4)).map(|_| tasks[random.below(4)].clone()).collect());
        document.set_shape(shape(random, 3));
        document.set_extra(value(random, 3));
        document
            .set_prices((0..3).map(|_| (text(random), [None, Some(None), Some(Some(-1))][random.below(3)])).collect());
    }
    documents
}

/// All that can be seen, with each object as the order in which it was met.
fn describe(documents: &[Id<Document>]) -> Vec<String> {
    let mut met = Vec::new();
    let mut number = |object: &AnyObject| {
        met.push(object.as_ptr());
        met.iter().position(|other| *other == object.as_ptr())
    };
    let describe = |own: &Id<Document>| {
        let parts: Vec<_> = own.parts().iter().map(|part| number(part)).collect();
        let tasks: Vec<_> = own
            .tasks()
            .iter()
            .map(|task| (number(task), number(&task.owner().unwrap()), task.title(), task.points()))
            .collect();
        format!(
            "{parts:?} {tasks:?} {} {} {:?} {}",
            own.serial(),
            Value::new(own.shape()),
            own.extra(),
            Value::from(own.prices())
        )
    };
    documents.iter().map(describe).collect()
}

#[test]
fn a_random_graph_comes_back_the_same() {
    for seed in 0..200 {
        let documents = graph(&mut Random(seed));
        let archive = Archive::of(&documents[0]).unwrap();
        let read: Archive = match seed % 2 {
            0 => serde_json::from_str(&serde_json::to_string(&archive).unwrap()).unwrap(),
            _ => rmp_serde::from_slice(&rmp_serde::to_vec(&archive).unwrap()).unwrap(),
        };
        let next = |document: &Id<Document>| document.parts()[0].clone().downcast().ok();
        let copies: Vec<_> = std::iter::successors(Some(read.restore(&classes()).unwrap()), next).take(5).collect();
        assert_eq!(describe(&copies), describe(&documents), "seed {seed}");
        documents.iter().chain(&copies).for_each(|document| document.set_parts(Vec::new()));
    }
}

#[test]
fn a_damaged_archive_loads_or_is_refused() {
    let whole = rmp_serde::to_vec(&serde_json::from_str::<Archive>(FIRST_VERSION).unwrap()).unwrap();
    let (mut random, mut outcomes) = (Random(1), [0; 3]);
    for _ in 0..3000 {
        let mut bytes = whole.clone();
        bytes[random.below(whole.len())] = whole[random.below(whole.len())];
        let loaded = rmp_serde::from_slice::<Archive>(&bytes).map(|archive| archive.restore::<Project>(&classes()));
        // Damage may have made a cycle.
        outcomes[loaded.map_or(0, |root| root.map(|root| root.set_parts(Vec::new())).map_or(1, |()| 2))] += 1;
    }
    assert!(outcomes.iter().all(|count| *count > 50), "{outcomes:?}");
}
