//! `cargo bench --bench scale [filter]`: each job at a tenth of its size and at full size, in a process of its own.
//!
//! Ten times the work should take about ten times as long, and what is removed should give its memory back.

mod jobs;
mod models;

use std::alloc::{GlobalAlloc, Layout, System};
use std::env;
use std::process::Command;
use std::sync::atomic::{AtomicIsize, Ordering};
use std::time::Instant;

use jobs::{Dial, JOBS};
use objc_core::prelude::*;

const ROUNDS: usize = 5;
const CHILD: &str = "--job";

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
    for (job, &(name, size, _)) in JOBS.iter().enumerate().filter(|(_, (name, ..))| name.contains(filter)) {
        let ([short, _, after_short], [long, before, after]) = (measure(job, size / 10), measure(job, size));
        println!(
            "| {name} | {size} | {short:.2} | {long:.2} | {:.1} | {before} | {after_short} | {after} |",
            long / short
        );
    }
}
