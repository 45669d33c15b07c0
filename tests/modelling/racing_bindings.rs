//! Setters that race on bound objects. The threads run one at a time, and a seed decides which goes on after each
//! access to a value.

use std::cell::RefCell;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Condvar, Mutex};

use objc_core::prelude::*;

const SEEDS: u64 = 200;

struct Schedule {
    seed: u64,
    unfinished: Vec<usize>,
    running: usize,
    steps: u32,
}

#[derive(Clone)]
struct Turn(Arc<(Mutex<Schedule>, Condvar)>, usize);

thread_local!(static TURN: RefCell<Option<Turn>> = const { RefCell::new(None) });

impl Turn {
    fn wait(&self) {
        drop(self.0.1.wait_while(self.0.0.lock().unwrap(), |schedule| schedule.running != self.1));
    }

    fn pass(&self, has_finished: bool) {
        let mut schedule = self.0.0.lock().unwrap();
        schedule.unfinished.retain(|thread| !has_finished || *thread != self.1);
        schedule.seed = schedule.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        schedule.steps += 1;
        let random = (schedule.seed >> 33) as usize;
        // A thread must often get far while another stands still.
        if (has_finished || random.is_multiple_of(4)) && !schedule.unfinished.is_empty() {
            schedule.running = schedule.unfinished[random / 4 % schedule.unfinished.len()];
            self.0.1.notify_all();
        }
    }
}

fn let_others_run() {
    if let Some(turn) = TURN.with_borrow(Clone::clone) {
        turn.pass(false);
        turn.wait();
        assert!({ turn.0.0.lock().unwrap().steps } < 100_000, "the copies never settle");
    }
}

struct Finish(Turn);

impl Drop for Finish {
    fn drop(&mut self) {
        self.0.pass(true);
    }
}

fn interleave(seed: u64, threads: usize, work: impl Fn(usize) + Sync) {
    let schedule = Schedule { seed, unfinished: (0..threads).collect(), running: 0, steps: 0 };
    let (shared, work) = (Arc::new((Mutex::new(schedule), Condvar::new())), &work);
    std::thread::scope(|scope| {
        for thread in 0..threads {
            let finish = Finish(Turn(Arc::clone(&shared), thread));
            scope.spawn(move || {
                TURN.set(Some(finish.0.clone()));
                finish.0.wait();
                work(thread);
            });
        }
    });
}

fn among_others<R>(access: impl FnOnce() -> R) -> R {
    let_others_run();
    let result = access();
    let_others_run();
    result
}

#[objc_class(thread_safe)]
#[derive(Default)]
pub struct Meter {
    #[objc_property(
        get_with = |this| among_others(|| this.level.load(Ordering::Acquire)),
        set_with = |this, level: u32| among_others(|| this.level.store(level.min(this.limit), Ordering::Release))
    )]
    level: AtomicU32,
    limit: u32,
}

fn meter(limit: u32) -> Id<Meter> {
    Id::new(MeterIvars { level: AtomicU32::new(0), limit })
}

/// Each thread sets three values on its side, of which the last ends in 2. Gives the level that all meters agree on.
fn race(seed: u64, limits: &[u32], ties: &[(usize, usize)], is_two_way: bool, sides: &[[usize; 3]]) -> u32 {
    let meters: Vec<_> = limits.iter().copied().map(meter).collect();
    for &(source, target) in ties {
        let binding = meters[target].bind(Meter::LEVEL, &meters[source], Meter::LEVEL);
        if is_two_way { binding.both_ways() } else { binding }.start_shared().unwrap().keep();
    }
    interleave(seed, sides.len(), |thread| {
        for (level, side) in (100 * (thread as u32 + 1)..).zip(sides[thread]) {
            meters[side].set_level(level);
        }
    });
    let levels: Vec<_> = meters.iter().map(|meter| meter.level()).collect();
    assert!(levels.iter().all(|level| *level == levels[0]), "{levels:?} with seed {seed}, {ties:?} and {sides:?}");
    levels[0]
}

fn assert_ends_on_a_last_value(ties: &[(usize, usize)], is_two_way: bool, sides: &[[usize; 3]]) {
    let meters = 1 + ties.iter().map(|(source, target)| *source.max(target)).max().unwrap();
    for seed in 0..SEEDS {
        let level = race(seed, &vec![u32::MAX; meters], ties, is_two_way, sides);
        assert_eq!(level % 100, 2, "with seed {seed}, {ties:?} and {sides:?}");
    }
}

#[test]
fn one_way_bindings_end_on_a_last_value() {
    assert_ends_on_a_last_value(&[(0, 1)], false, &[[0; 3]; 3]);
    assert_ends_on_a_last_value(&[(0, 1), (1, 2), (0, 3)], false, &[[0; 3]; 3]);
}

#[test]
fn a_copy_never_undoes_a_later_set_on_either_side() {
    assert_ends_on_a_last_value(&[(0, 1)], true, &[[0; 3], [1; 3]]);
    assert_ends_on_a_last_value(&[(0, 1)], true, &[[0; 3], [1; 3], [1; 3]]);
    assert_ends_on_a_last_value(&[(0, 1)], true, &[[0, 1, 0], [0, 0, 1], [1, 1, 0]]);
}

#[test]
fn a_chain_and_a_ring_end_on_a_last_value() {
    assert_ends_on_a_last_value(&[(0, 1), (1, 2), (2, 3)], true, &[[0; 3], [3; 3], [1, 2, 0]]);
    assert_ends_on_a_last_value(&[(0, 1), (1, 2), (2, 0)], true, &[[0; 3], [1; 3], [2, 0, 1]]);
    assert_ends_on_a_last_value(&[(0, 1), (1, 2), (2, 0)], false, &[[0; 3], [1; 3]]);
}

#[test]
fn both_sides_end_on_what_one_of_them_coerces_to() {
    for seed in 0..SEEDS {
        assert_eq!(race(seed, &[u32::MAX, 50], &[(0, 1)], true, &[[0; 3], [0; 3], [0, 1, 0]]), 50);
    }
}

#[test]
fn a_one_way_binding_never_sets_its_source() {
    for seed in 0..SEEDS {
        let (source, target, sets) = (meter(u32::MAX), meter(u32::MAX), Arc::new(AtomicU32::new(0)));
        let counted = Arc::clone(&sets);
        source.observe_shared(Meter::LEVEL, move |_| _ = counted.fetch_add(1, Ordering::Relaxed)).unwrap().keep();
        target.bind(Meter::LEVEL, &source, Meter::LEVEL).start_shared().unwrap().keep();
        interleave(seed, 3, |thread| source.set_level(thread as u32 + 1));
        assert_eq!((sets.load(Ordering::Relaxed), target.level()), (3, source.level()));
    }
}

#[test]
fn a_chain_too_long_to_nest_still_agrees() {
    let ties: Vec<_> = (0..40).map(|i| (i, i + 1)).collect();
    for seed in 0..SEEDS / 5 {
        assert_ne!(race(seed, &[u32::MAX; 41], &ties, true, &[[0; 3], [40; 3]]), 0);
    }
}
