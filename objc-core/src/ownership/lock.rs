//! `@synchronized`: a recursive lock for each object. Only held locks take memory.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;
use std::thread::{self, ThreadId};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::object::AnyObject;
use crate::sync::{Condvar, Defer, Mutex};

const SHARDS: usize = 64;

struct Shard {
    held: Mutex<FxHashMap<usize, Holder>>,
    released: Condvar,
}

struct Holder {
    thread: ThreadId,
    depth: usize,
    is_awaited: bool,
}

static LOCKS: [Shard; SHARDS] =
    [const { Shard { held: Mutex::new(FxHashMap::with_hasher(FxBuildHasher)), released: Condvar::new() } }; SHARDS];

impl Shard {
    fn enter(&self, object: usize) {
        let me = thread::current().id();
        let mut held = self.held.lock();
        loop {
            let holder = held.entry(object).or_insert(Holder { thread: me, depth: 0, is_awaited: false });
            if holder.thread == me {
                holder.depth += 1;
                return;
            }
            holder.is_awaited = true;
            held = self.released.wait(held);
        }
    }

    fn exit(&self, object: usize) {
        if let Entry::Occupied(mut holder) = self.held.lock().entry(object) {
            holder.get_mut().depth -= 1;
            if holder.get().depth == 0 && holder.remove().is_awaited {
                self.released.notify_all();
            }
        }
    }
}

impl AnyObject {
    /// Runs `body` holding this object's lock, which the same thread may take again. A panic releases it.
    pub fn synchronized<R>(&self, body: impl FnOnce() -> R) -> R {
        let shard = &LOCKS[FxBuildHasher.hash_one(self.address()) as usize % SHARDS];
        shard.enter(self.address());
        let _exit = Defer(|| shard.exit(self.address()));
        body()
    }
}
