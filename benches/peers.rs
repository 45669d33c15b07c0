//! `objc-abi/bench/runtime.m` in Rust, with the same rows and loops, for `objc-abi/bench/run` to set beside other
//! runtimes. The class is thread-safe, so that it is counted atomically as theirs are.

use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use objc_core::prelude::*;

const BATCHES: usize = 5;
const RECEIVERS: usize = 64;
const NEW_SELECTORS: usize = 50_000;
const NEW_CLASSES: usize = 5_000;
const METHODS_EACH: usize = 10;

#[objc_class(thread_safe)]
#[derive(Default)]
struct Root {
    value: usize,
}

#[objc_class]
impl Root {
    #[objc_method]
    fn one(&self) -> usize {
        1
    }

    #[objc_method]
    fn two(&self) -> usize {
        2
    }

    #[objc_method]
    fn same(&self, object: &AnyObject) -> Id<AnyObject> {
        object.retain()
    }
}

struct World {
    receivers: [Id<AnyObject>; RECEIVERS],
    names: Vec<String>,
}

/// Runs `count` times, and returns how many of those gave the right result.
type Operation = fn(&World, count: usize) -> usize;

#[inline(always)]
fn repeat(count: usize, once: impl FnMut(usize) -> usize) -> usize {
    (0..count).rev().map(once).sum()
}

fn send_one_class(world: &World, count: usize) -> usize {
    let receiver = &*world.receivers[0];
    repeat(count, |_| msg_send![receiver, one])
}

fn send_many_classes(world: &World, count: usize) -> usize {
    repeat(count, |index| msg_send![world.receivers[index % RECEIVERS], one])
}

fn send_object(world: &World, count: usize) -> usize {
    let [receiver, argument, ..] = &world.receivers;
    repeat(count, |_| {
        let result: Id<AnyObject> = msg_send![receiver, same: argument];
        Id::ptr_eq(&result, argument).into()
    })
}

fn retain_and_release(world: &World, count: usize) -> usize {
    let object = &world.receivers[0];
    repeat(count, |_| Id::ptr_eq(&black_box(object.clone()), object).into())
}

fn load_weakly(world: &World, count: usize) -> usize {
    let (object, weak) = (&world.receivers[0], Id::downgrade(&world.receivers[0]));
    repeat(count, |_| black_box(&weak).upgrade().is_some_and(|loaded| Id::ptr_eq(&loaded, object)).into())
}

fn allocate_and_release(_: &World, count: usize) -> usize {
    repeat(count, |_| (black_box(Root::new()).value == 0).into())
}

fn intern_known(_: &World, count: usize) -> usize {
    let known = Sel::register("initWithName:reason:");
    repeat(count, |_| (Sel::register(black_box("initWithName:reason:")) == known).into())
}

fn intern_new(world: &World, count: usize) -> usize {
    repeat(count, |index| (Sel::register(&world.names[index]).name().len() == world.names[index].len()).into())
}

fn subclass(name: &str) -> ClassPair {
    ClassPair::allocate(Root::class(), name).expect("the name is free")
}

fn instance_of(pair: ClassPair) -> Id<AnyObject> {
    pair.register().and_then(Class::instantiate).expect("the class takes instances")
}

fn build_classes(world: &World, count: usize) -> usize {
    repeat(count, |index| {
        let mut pair = subclass(&world.names[index]);
        for name in &world.names[index * METHODS_EACH..][..METHODS_EACH] {
            pair.add_method(Sel::register(name), |_: &Root| 1_usize).expect("the selector is new");
        }
        msg_send![instance_of(pair), one]
    })
}

fn exchange_and_send(world: &World, count: usize) -> usize {
    let receiver = &*world.receivers[0];
    let mut expected: usize = msg_send![receiver, one];
    repeat(count, |_| {
        Root::class().exchange_methods(sel!(one), sel!(two)).expect("they have the same types");
        expected = 3 - expected;
        let answer: usize = msg_send![receiver, one];
        (answer == expected).into()
    })
}

struct Row {
    name: &'static str,
    operation: Operation,
    count: usize,
    /// Only an operation that can be repeated runs in several batches.
    batches: usize,
    /// How many subclasses of `Root` to make first, each with one receiver.
    subclasses: usize,
    /// How many classes of another hierarchy to make first, each with a method of the same name.
    unrelated: usize,
    memory_name: Option<&'static str>,
}

const fn row(name: &'static str, operation: Operation, count: usize) -> Row {
    Row { name, operation, count, batches: BATCHES, subclasses: 0, unrelated: 0, memory_name: None }
}

const ROWS: &[Row] = &[
    row("Warm send, one class (ns)", send_one_class, 10_000_000),
    Row { subclasses: RECEIVERS, ..row("Warm send, 64 classes (ns)", send_many_classes, 10_000_000) },
    row("Send an object and get one back (ns)", send_object, 1_000_000),
    row("Retain plus release (ns)", retain_and_release, 2_000_000),
    row("Weak load, with its release (ns)", load_weakly, 1_000_000),
    row("Allocate plus release (ns)", allocate_and_release, 1_000_000),
    row("Intern a known selector (ns)", intern_known, 500_000),
    Row { batches: 1, ..row("Intern a new selector (ns)", intern_new, NEW_SELECTORS) },
    Row {
        batches: 1,
        memory_name: Some("Memory per built class (bytes)"),
        ..row("Build a class and message it (ns)", build_classes, NEW_CLASSES)
    },
    row("Exchange two methods, then send (ns)", exchange_and_send, 20_000),
    Row { unrelated: 10_000, ..row("The same among 10,000 unrelated classes (ns)", exchange_and_send, 200) },
];

/// Only Linux says.
fn resident_bytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.split_whitespace().next()?;
    Some(kibibytes.parse::<f64>().ok()? * 1024.0)
}

fn measure(row: &Row) {
    let names: Vec<_> = (0..NEW_SELECTORS).map(|index| format!("generatedName{index}")).collect();
    for name in &names[..row.unrelated] {
        let mut pair = ClassPair::allocate_root(name).expect("the name is free");
        pair.add_method(sel!(one), |_: &AnyObject| 1_usize).expect("the selector is new");
        let _: usize = msg_send![instance_of(pair), one];
    }
    let receivers = std::array::from_fn(|index| {
        if index < row.subclasses { instance_of(subclass(&format!("Receiver{index}"))) } else { Root::new().upcast() }
    });
    let (world, before) = (World { receivers, names }, resident_bytes());
    let batch = |_| {
        let start = Instant::now();
        assert_eq!((row.operation)(&world, row.count), row.count, "{}", row.name);
        start.elapsed()
    };
    let best = (0..row.batches).map(batch).min().expect("there is a batch");
    println!("{}\t{:.3}", row.name, best.as_secs_f64() * 1e9 / row.count as f64);
    if let (Some(name), Some(before), Some(after)) = (row.memory_name, before, resident_bytes()) {
        println!("{name}\t{:.0}", (after - before) / row.count as f64);
    }
}

fn main() -> std::io::Result<()> {
    if let Some(row) = std::env::args().find_map(|argument| ROWS.iter().find(|row| row.name == argument)) {
        measure(row);
        return Ok(());
    }
    // A process per row, so that the classes and selectors of one do not slow the next.
    for row in ROWS {
        assert!(Command::new(std::env::current_exe()?).arg(row.name).status()?.success(), "{}", row.name);
    }
    Ok(())
}
