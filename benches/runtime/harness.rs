//! Times a piece of work beside its baseline: the minimum of many short, interleaved rounds.

use std::time::{Duration, Instant};

/// How often a cheap piece of work is done between two looks at the clock.
pub const BATCH: usize = 256;

const ROUNDS: usize = 400;
const SHORTEST_ROUND: Duration = Duration::from_micros(500);

/// Prints one table. The first argument on the command line, if any, picks the rows whose names contain it.
pub struct Table {
    filter: String,
}

impl Table {
    pub fn start() -> Self {
        println!("| Work | ns | Baseline | ns | Ratio |\n|---|--:|---|--:|--:|");
        Self { filter: std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default() }
    }

    pub fn wants(&self, work: &str) -> bool {
        work.contains(&self.filter)
    }

    /// Each closure does its work `batch` times.
    pub fn row(&self, row: Row<'_>, batch: usize, mut work: impl FnMut(), mut baseline: impl FnMut()) {
        if !self.wants(row.work) {
            return;
        }
        let repeats = [enough_repeats(&mut work), enough_repeats(&mut baseline)];
        let mut best = [Duration::MAX; 2];
        for _ in 0..ROUNDS {
            best = [best[0].min(time(repeats[0], &mut work)), best[1].min(time(repeats[1], &mut baseline))];
        }
        let [ours, theirs] = [0, 1].map(|side| best[side].as_secs_f64() * 1e9 / (repeats[side] * batch) as f64);
        println!("| {} | {ours:.2} | {} | {theirs:.2} | {:.2} |", row.work, row.baseline, ours / theirs);
    }
}

pub struct Row<'a> {
    pub work: &'a str,
    pub baseline: &'a str,
}

/// The first call, which fills the caches, does not count.
fn enough_repeats(work: &mut dyn FnMut()) -> usize {
    work();
    let repeats = (0..).map(|power| 1 << power).find(|&repeats| time(repeats, work) >= SHORTEST_ROUND);
    repeats.expect("the work takes some time")
}

#[inline(never)]
fn time(repeats: usize, work: &mut dyn FnMut()) -> Duration {
    let start = Instant::now();
    (0..repeats).for_each(|_| work());
    start.elapsed()
}
