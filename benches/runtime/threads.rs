//! How sends to one object scale from one thread to two. Two plain loops show what the machine allows.

use std::hint::black_box;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use objc_core::prelude::*;

use crate::harness::Table;

const CALLS: u64 = 20_000_000;
const ROUNDS: usize = 25;

#[objc_class(thread_safe)]
struct Beacon {
    signal: u64,
}

#[objc_class]
impl Beacon {
    #[objc_method]
    fn signal(&self) -> u64 {
        self.signal
    }
}

/// Each of the threads makes all the calls.
fn time(threads: usize, call: &(impl Fn() -> u64 + Sync)) -> Duration {
    let start = Instant::now();
    thread::scope(|scope| {
        for _ in 0..threads {
            scope.spawn(|| assert_eq!((0..CALLS).map(|_| call()).sum::<u64>(), CALLS));
        }
    });
    start.elapsed()
}

/// Millions of calls a second, on one thread and on two.
fn throughputs(call: impl Fn() -> u64 + Sync) -> [f64; 2] {
    let mut best = [Duration::MAX; 2];
    for _ in 0..ROUNDS {
        best = [best[0].min(time(1, &call)), best[1].min(time(2, &call))];
    }
    [1, 2].map(|threads| (threads * CALLS) as f64 / best[threads as usize - 1].as_secs_f64() / 1e6)
}

pub fn measure(table: &Table) {
    let work = "Erased sends to one shared object";
    if !table.wants(work) {
        return;
    }
    println!("\n| Work | One thread (million/s) | Two threads | Ratio |\n|---|--:|--:|--:|");
    let beacon = Id::new(BeaconIvars { signal: 1 }).into_shared();
    let beacon = &*beacon;
    let [one, two] = throughputs(move || msg_send![beacon, signal]);
    println!("| {work} | {one:.0} | {two:.0} | {:.2} |", two / one);

    let signal = black_box(1);
    let read = move || signal;
    let plain = black_box::<&(dyn Fn() -> u64 + Sync)>(&read);
    let [one, two] = throughputs(plain);
    println!("| `dyn Trait` calls | {one:.0} | {two:.0} | {:.2} |", two / one);

    // A bare call mostly waits for its jumps, so two threads gain even where they share one core's execution units.
    // This one has the loads of a send, and no runtime.
    let words = black_box([const { AtomicU64::new(0) }; 8]);
    let load = || words.iter().fold(plain(), |sum, word| sum + word.load(Ordering::Relaxed));
    let [one, two] = throughputs(load);
    println!("| `dyn Trait` calls, each with eight loads | {one:.0} | {two:.0} | {:.2} |", two / one);
}
