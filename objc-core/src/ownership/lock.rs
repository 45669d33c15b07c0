//! `@synchronized`: a recursive lock for each object. Only held locks take memory.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;

use crate::hash::{HashMap, Seeded};
use crate::object::AnyObject;
use crate::sync::{Defer, Mutex, ThreadKey, Waiter, this_thread};

/// By address.
type Holders = Mutex<HashMap<usize, Holder>>;

struct Holder {
    thread: ThreadKey,
    depth: usize,
    waiters: Option<Waiter>,
}

fn holders(address: usize) -> &'static Holders {
    static SHARDS: [Holders; 64] = [const { Mutex::new(HashMap::with_hasher(Seeded)) }; _];
    &SHARDS[Seeded.hash_one(address) as usize % SHARDS.len()]
}

/// Takes the lock of an address, which the same thread may take again.
pub fn enter_lock(address: usize) {
    let thread = this_thread();
    loop {
        let mut holders = holders(address).lock();
        let holder = holders.entry(address).or_insert(Holder { thread, depth: 0, waiters: None });
        if holder.thread == thread {
            holder.depth += 1;
            return;
        }
        let waiter = holder.waiters.get_or_insert_default().clone();
        drop(holders);
        waiter.wait();
    }
}

/// Says whether this thread held the lock.
///
/// # Safety
/// It matches an [`enter_lock`] of the caller's own: Objective-C code may rely on a lock that it holds.
pub unsafe fn exit_lock(address: usize) -> bool {
    match holders(address).lock().entry(address) {
        Entry::Occupied(mut holder) if holder.get().thread == this_thread() => {
            holder.get_mut().depth -= 1;
            if holder.get().depth == 0
                && let Some(waiters) = holder.remove().waiters
            {
                waiters.wake();
            }
            true
        }
        _ => false,
    }
}

impl AnyObject {
    /// Runs `body` holding this object's lock, which the same thread may take again. A panic releases it.
    pub fn synchronized<R>(&self, body: impl FnOnce() -> R) -> R {
        enter_lock(self.address());
        // SAFETY: it matches the line above.
        let _exit = Defer(|| _ = unsafe { exit_lock(self.address()) });
        body()
    }
}
