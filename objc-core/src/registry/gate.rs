//! Work that is re-entrant on its own thread while others wait: `+load`, each `+initialize`, and rewriting a list.
//!
//! A `Once` will not do: an initialiser may message its own class, and two that wait for each other must fail.

use std::fmt;

use crate::error::{Error, ErrorKind};
use crate::object::{AnyObject, Class};
use crate::sync::{Defer, Mutex, ThreadKey, Waiter, this_thread};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Task {
    Load,
    Initialize(&'static Class),
    /// Getting, changing and setting a list of the object at this address.
    Rewrite(usize),
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Load => f.write_str("+load"),
            Self::Initialize(class) => write!(f, "+[{class} initialize]"),
            Self::Rewrite(object) => write!(f, "a change to a list of {object:#x}"),
        }
    }
}

pub(super) struct Running {
    pub(super) task: Task,
    thread: ThreadKey,
    /// Its code has returned, but it stays closed to other threads.
    pub(super) has_returned: bool,
}

struct Gate {
    running: Vec<Running>,
    waiting: Vec<(ThreadKey, Task, Waiter)>,
}

static GATE: Mutex<Gate> = Mutex::new(Gate { running: Vec::new(), waiting: Vec::new() });

/// Waits while another thread runs `task`, then says whether this one must run it and call [`leave`].
pub(super) fn enter(task: Task, is_done: impl Fn() -> bool) -> Result<bool, Error> {
    let me = this_thread();
    let mut gate = GATE.lock();
    while !is_done() {
        match gate.owner(task) {
            None => {
                gate.running.push(Running { task, thread: me, has_returned: false });
                return Ok(true);
            }
            Some(owner) if owner == me => break,
            Some(_) => {
                gate.require_no_cycle(me, task)?;
                let waiter = Waiter::default();
                gate.waiting.push((me, task, waiter.clone()));
                drop(gate);
                waiter.wait();
                gate = GATE.lock();
            }
        }
    }
    Ok(false)
}

/// Lets `finish` take tasks off the running list, and wakes those who wait.
pub(super) fn leave(finish: impl FnOnce(&mut Vec<Running>)) {
    let mut gate = GATE.lock();
    finish(&mut gate.running);
    for (_, _, waiter) in gate.waiting.drain(..) {
        waiter.wake();
    }
}

/// Runs `rewrite` once no other thread is rewriting a list of the object, or fails if the two would wait for each
/// other.
pub(crate) fn rewrite_in_turn<R>(object: &AnyObject, rewrite: impl FnOnce() -> Result<R, Error>) -> Result<R, Error> {
    let task = Task::Rewrite(object.address());
    let is_outermost = object.is_thread_safe() && enter(task, || false)?;
    let _leave = is_outermost.then(|| Defer(|| leave(|running| running.retain(|running| running.task != task))));
    rewrite()
}

/// In the child of a fork, which has only this thread. An initialiser that another was running will run again.
pub(crate) fn forget_other_threads() {
    let mut gate = GATE.lock();
    gate.running.retain(|running| running.thread == this_thread());
    gate.waiting.clear();
}

impl Gate {
    fn owner(&self, task: Task) -> Option<ThreadKey> {
        self.running.iter().find(|running| running.task == task).map(|running| running.thread)
    }

    /// Follows who waits for what. No cycle is ever entered, so the walk ends.
    fn require_no_cycle(&self, me: ThreadKey, wanted: Task) -> Result<(), Error> {
        let awaited_by =
            |thread| self.waiting.iter().find(|(waiting, ..)| *waiting == thread).map(|(_, task, _)| *task);
        let chain: Vec<_> = std::iter::successors(Some(wanted), |task| awaited_by(self.owner(*task)?)).collect();
        match chain.last() {
            Some(mine) if self.owner(*mine) == Some(me) => {
                let names: Vec<_> = chain.iter().map(Task::to_string).collect();
                let tasks = if matches!(wanted, Task::Rewrite(_)) { "changes" } else { "initialisers" };
                let message =
                    format!("{tasks} on different threads wait for each other: {mine} -> {}", names.join(" -> "));
                Err(Error::new(ErrorKind::Cycle, message))
            }
            _ => Ok(()),
        }
    }
}
