//! `cargo bench --bench scale [filter]`: each job at a tenth of its size and at full size, in a process of its own.
//!
//! Ten times the work should take about ten times as long, and what is removed should give its memory back.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::env;
use std::hint::black_box;
use std::process::Command;
use std::rc::Rc;
use std::sync::atomic::{AtomicIsize, Ordering};
use std::time::Instant;

use objc_core::prelude::*;

type Job = (&'static str, usize, fn(usize));

const JOBS: [Job; 10] = [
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
];
const ROUNDS: usize = 5;
const CHILD: &str = "--job";

#[objc_class]
#[derive(Default)]
struct Dial {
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

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;
static LIVE_BYTES: AtomicIsize = AtomicIsize::new(0);

// SAFETY: it passes each call on unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE_BYTES.fetch_add(layout.size().cast_signed(), Ordering::Relaxed);
        // SAFETY: the layout has a size, as for any allocator.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        LIVE_BYTES.fetch_sub(layout.size().cast_signed(), Ordering::Relaxed);
        // SAFETY: `alloc` got the memory from `System` with this layout.
        unsafe { System.dealloc(memory, layout) }
    }
}

/// Prints the milliseconds that the job takes, and the live heap bytes before and after it.
fn run(job: fn(usize), size: usize) {
    drop(Dial::new());
    let (before, start) = (LIVE_BYTES.load(Ordering::Relaxed), Instant::now());
    job(size);
    let (elapsed, after) = (start.elapsed(), LIVE_BYTES.load(Ordering::Relaxed));
    println!("{} {before} {after}", elapsed.as_secs_f64() * 1e3);
}

/// What `run` prints in the fastest of several new processes.
fn measure(job: usize, size: usize) -> [f64; 3] {
    let once = |_| {
        let arguments = [CHILD.into(), job.to_string(), size.to_string()];
        let output = Command::new(env::current_exe().unwrap()).args(arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let text = String::from_utf8(output.stdout).unwrap();
        let mut figures = text.split_whitespace().map(|figure| figure.parse::<f64>().unwrap());
        [(); 3].map(|()| figures.next().unwrap())
    };
    (0..ROUNDS).map(once).min_by(|a, b| a[0].total_cmp(&b[0])).unwrap()
}

fn main() {
    let arguments: Vec<_> = env::args().skip(1).collect();
    if let [flag, job, size] = &arguments[..]
        && flag == CHILD
    {
        return run(JOBS[job.parse::<usize>().unwrap()].2, size.parse().unwrap());
    }
    let filter = arguments.iter().find(|argument| !argument.starts_with('-')).map_or("", String::as_str);
    println!("| Work | Size | ms for a tenth | ms | Ratio | Heap bytes before | After a tenth | After |");
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    for (job, (name, size, _)) in JOBS.into_iter().enumerate().filter(|(_, (name, ..))| name.contains(filter)) {
        let ([short, _, after_short], [long, before, after]) = (measure(job, size / 10), measure(job, size));
        println!(
            "| {name} | {size} | {short:.2} | {long:.2} | {:.1} | {before} | {after_short} | {after} |",
            long / short
        );
    }
}
