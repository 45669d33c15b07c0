//! Running a model.

use std::cell::Cell;
use std::mem;

use loom::model::Builder;
use loom::thread::JoinHandle;
use loom_primitives::{begin_execution, execution};

const STACK_WORDS: usize = 1 << 15;

thread_local! {
    static IS_SWAPPED: Cell<bool> = const { Cell::new(false) };
}

/// Explores `model`, and returns how many executions that took.
///
/// loom needs each execution to start alike, so two come first in which the runtime does all that it does only once.
/// One is not enough for observing.
/// It also looks only at an object's latest access for a reason to reorder, so each thread gets a turn to go first.
pub(crate) fn explore(model: fn(), max_preemptions: Option<usize>) -> usize {
    let run = |is_swapped, max_permutations| {
        IS_SWAPPED.set(is_swapped);
        let mut builder = Builder::new();
        (builder.max_branches, builder.max_permutations, builder.checkpoint_interval) = (100_000, max_permutations, 2);
        builder.preemption_bound = max_preemptions;
        builder.check(move || {
            begin_execution();
            spawn(model).join().unwrap();
        });
    };
    run(false, Some(1));
    run(false, Some(1));
    let before = execution();
    run(false, None);
    run(true, None);
    execution() - before
}

fn spawn<R: Send + 'static>(body: impl FnOnce() -> R + 'static) -> JoinHandle<R> {
    /// loom's threads take turns on one thread of the system's, and loom checks what they share.
    struct Local<T>(T);
    // SAFETY: the value never leaves the system's thread.
    unsafe impl<T> Send for Local<T> {}

    let body = Local(body);
    loom::thread::Builder::new().stack_size(STACK_WORDS).spawn(move || { body }.0()).unwrap()
}

/// Runs the two on a thread each, and waits for both.
pub(crate) fn race<A: Send + 'static, B: Send + 'static>(one: impl FnOnce() -> A, other: impl FnOnce() -> B) -> (A, B) {
    if IS_SWAPPED.get() {
        let (other, one) = beside(other, one);
        (one, other)
    } else {
        beside(one, other)
    }
}

fn beside<A, B: Send + 'static>(here: impl FnOnce() -> A, spawned: impl FnOnce() -> B) -> (A, B) {
    // SAFETY: the thread is joined before its borrows end, and after a failure loom never resumes it.
    let spawned = unsafe { mem::transmute::<Box<dyn FnOnce() -> B + '_>, Box<dyn FnOnce() -> B>>(Box::new(spawned)) };
    let thread = spawn(spawned);
    (here(), thread.join().unwrap())
}

/// Ordinary memory: loom fails if a write and another access to it are not ordered.
pub(crate) struct Plain<T>(loom::cell::Cell<T>);

// SAFETY: loom fails the model at an access that would be a data race.
unsafe impl<T: Send> Sync for Plain<T> {}

impl<T: Copy> Plain<T> {
    /// It is never freed, so that threads share it without a count, whose ordering could hide a missing one.
    pub(crate) fn new(value: T) -> &'static Self {
        Box::leak(Box::new(Self(loom::cell::Cell::new(value))))
    }

    pub(crate) fn get(&self) -> T {
        self.0.get()
    }

    pub(crate) fn set(&self, value: T) {
        self.0.set(value);
    }
}

impl Plain<usize> {
    pub(crate) fn increment(&self) {
        self.set(self.get() + 1);
    }
}
