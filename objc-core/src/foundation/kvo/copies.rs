//! The copies that threads are making for one binding, and what has happened to the side that each reads.
//!
//! Nobody waits, so copies that overlap may leave the sides apart. A thread whose copy was disturbed leaves that to
//! those who are still copying, and the last of them copies again.

use crate::sync::{Mutex, ThreadKey, this_thread};

#[derive(Default)]
pub(super) struct Copies(Mutex<State>);

#[derive(Default)]
struct State {
    running: Vec<Copying>,
    /// How often a copy, for any binding, has written each side.
    writes: [u64; 2],
}

struct Copying {
    thread: ThreadKey,
    from: usize,
    events: Events,
}

/// What has happened to the side that a copy reads.
#[derive(Clone, Copy, Default)]
pub(super) struct Events {
    /// It was set by this thread, through another binding or an observer.
    pub(super) was_reentered: bool,
    /// Another thread has set it, or has left its own copy for this one to finish.
    pub(super) is_stale: bool,
    /// It was written by another thread's copy, for this binding or another.
    was_overwritten: bool,
}

impl Events {
    /// Whether a copy may have put an older value over a thread's own. In a ring, this thread's copy can do that.
    pub(super) fn may_have_lost_a_set(self) -> bool {
        self.was_overwritten || self.is_stale && self.was_reentered
    }
}

impl Copies {
    pub(super) fn writes_to(&self, side: usize) -> u64 {
        self.0.lock().writes[side]
    }

    /// Tells the copies in progress that `side` has changed, and begins one unless this thread has. If it begins
    /// one, gives how often copies had written the side before.
    pub(super) fn begin(&self, side: usize, is_inside_a_copy: bool) -> Option<u64> {
        let (thread, mut state) = (this_thread(), self.0.lock());
        let has_begun = state.running.iter().any(|copy| copy.thread == thread);
        let (is_write, earlier_writes) = (has_begun || is_inside_a_copy, state.writes[side]);
        state.writes[side] += u64::from(is_write);
        for copy in state.running.iter_mut().filter(|copy| copy.from == side) {
            if copy.thread == thread {
                copy.events.was_reentered = true;
            } else {
                copy.events.is_stale = true;
                copy.events.was_overwritten |= is_write;
            }
        }
        if !has_begun {
            state.running.push(Copying { thread, from: side, events: Events::default() });
        }
        (!has_begun).then_some(earlier_writes)
    }

    /// Has this thread's copy go on from the side that `next` chooses, or ends it. It also ends if it would go on for
    /// any reason but its own re-entry while others are copying: they then go on in its place.
    pub(super) fn review(&self, next: impl FnOnce(Events) -> Option<usize>) -> Option<(usize, Events)> {
        let (thread, mut state) = (this_thread(), self.0.lock());
        let index = state.running.iter().position(|copy| copy.thread == thread).expect("this thread is copying");
        let Copying { events, from, .. } = state.running.swap_remove(index);
        let next = next(events)?;
        if (events.is_stale || next != from) && !state.running.is_empty() {
            state.running.iter_mut().for_each(|copy| copy.events.is_stale = true);
            return None;
        }
        state.running.push(Copying { thread, from: next, events: Events::default() });
        Some((next, events))
    }

    /// For a change that this thread's copy has made on purpose.
    pub(super) fn forget_reentry(&self) {
        let (thread, mut state) = (this_thread(), self.0.lock());
        for own in state.running.iter_mut().filter(|copy| copy.thread == thread) {
            own.events.was_reentered = false;
        }
    }

    pub(super) fn end(&self) {
        let thread = this_thread();
        self.0.lock().running.retain(|copy| copy.thread != thread);
    }
}
