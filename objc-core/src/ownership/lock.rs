//! `@synchronized`: a recursive lock for each object. Only held locks take memory.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;
use std::thread::{self, ThreadId};

use crate::hash::{HashMap, Seeded};
use crate::object::AnyObject;
use crate::sync::{Condvar, Defer, Mutex};

const SHARDS: usize = 64;

struct Shard {
    held: Mutex<HashMap<usize, Holder>>,
    released: Condvar,
}

struct Holder {
    thread: ThreadId,
    depth: usize,
    is_awaited: bool,
}

static LOCKS: [Shard; SHARDS] =
    [const { Shard { held: Mutex::new(HashMap::with_hasher(Seeded)), released: Condvar::new() } }; SHARDS];

fn shard(object: &AnyObject) -> &'static Shard {
    &LOCKS[Seeded.hash_one(object.address()) as usize % SHARDS]
}

pub fn enter_lock(object: &AnyObject) {
    let (shard, me) = (shard(object), thread::current().id());
    let mut held = shard.held.lock();
    loop {
        let holder = held.entry(object.address()).or_insert(Holder { thread: me, depth: 0, is_awaited: false });
        if holder.thread == me {
            holder.depth += 1;
            return;
        }
        holder.is_awaited = true;
        held = shard.released.wait(held);
    }
}

/// Says whether this thread held the lock.
///
/// # Safety
/// It matches an [`enter_lock`] of the caller's own: compiled code may rely on a lock that it holds.
pub unsafe fn exit_lock(object: &AnyObject) -> bool {
    let (shard, me) = (shard(object), thread::current().id());
    match shard.held.lock().entry(object.address()) {
        Entry::Occupied(mut holder) if holder.get().thread == me => {
            holder.get_mut().depth -= 1;
            if holder.get().depth == 0 && holder.remove().is_awaited {
                shard.released.notify_all();
            }
            true
        }
        _ => false,
    }
}

impl AnyObject {
    /// Runs `body` holding this object's lock, which the same thread may take again. A panic releases it.
    pub fn synchronized<R>(&self, body: impl FnOnce() -> R) -> R {
        enter_lock(self);
        // SAFETY: it matches the line above.
        let _exit = Defer(|| _ = unsafe { exit_lock(self) });
        body()
    }
}
