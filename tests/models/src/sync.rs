//! What the files that `cache` and `selector` include know as `crate::sync`. Here even their statics are loom's.

pub(crate) use loom::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};
pub(crate) use loom_primitives::PerExecution as LazyLock;

pub(crate) mod statics {
    pub(crate) use loom::sync::atomic::{AtomicBool, AtomicPtr};
}

pub(crate) fn rarely() {}
