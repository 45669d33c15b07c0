//! Places that panic when they are armed, and the check that tries each.

use std::cell::Cell;
use std::fmt;

use objc_core::prelude::*;

use crate::initializers::load;
use crate::support::{Log, Token, assert_panics};

pub const INJECTED: &str = "an injected panic";

thread_local! {
    /// The place that panics, the next time it is reached.
    pub static ARMED: Cell<Option<&'static str>> = const { Cell::new(None) };
    static LOG: Log = Log::default();
    /// How many fuses have been made and not dropped.
    pub static LIVE: Cell<isize> = const { Cell::new(0) };
}

pub fn reach(place: &'static str) {
    if ARMED.get() == Some(place) {
        ARMED.set(None);
        panic!("{INJECTED}");
    }
}

/// A value whose `Drop` is a place with its name. Its `Clone`, `Default` and `Debug` are places too.
#[derive(Encode)]
pub struct Fuse(Token);

pub fn fuse(name: &'static str) -> Fuse {
    LIVE.set(LIVE.get() + 1);
    Fuse(LOG.with(|log| log.token(name)))
}

impl Drop for Fuse {
    fn drop(&mut self) {
        LIVE.set(LIVE.get() - 1);
        reach(self.0.name);
    }
}

impl Clone for Fuse {
    fn clone(&self) -> Self {
        reach("clone");
        fuse("copy")
    }
}

impl Default for Fuse {
    fn default() -> Self {
        reach("default");
        fuse("default value")
    }
}

impl fmt::Debug for Fuse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        reach("debug");
        f.write_str(self.0.name)
    }
}

/// Runs `scenario` once with a panic at each of `places`, and after each once more with none. Every run must drop
/// all that it made, and every calm one must do exactly what the first did.
#[track_caller]
pub fn check(places: &[&'static str], scenario: impl Fn()) {
    load();
    let calm_run = || {
        LOG.with(Log::take);
        scenario();
        assert_eq!(LIVE.get(), 0);
        let mut dropped = LOG.with(Log::take);
        dropped.sort();
        dropped
    };
    let expected = calm_run();
    assert!(!expected.is_empty());
    for place in places {
        ARMED.set(Some(place));
        assert_panics(INJECTED, &scenario);
        assert_eq!(LIVE.get(), 0, "values left after a panic in {place}");
        assert_eq!(calm_run(), expected, "after a panic in {place}");
    }
}
