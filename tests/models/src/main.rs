//! loom runs each model over and over, in other interleavings and with the stale reads that the memory model allows.
//!
//! Each `#[path]` module is objc-core's own file, compiled against [`sync`]. The modules around it have the names that
//! it imports, and hold the least that can stand in for its neighbours. `weaken`, beside this package's manifest, shows
//! that the models notice a missing lock or ordering.
//!
//! Arguments pick the models whose names contain one of them.
#![allow(dead_code, reason = "a model uses only part of the files that it includes")]

mod cache;
mod dynamic;
#[path = "../../../objc-core/src/error.rs"]
mod error;
mod object;
mod observing;
mod ownership;
mod runtime;
mod selector;
mod stand_ins;
mod sync;

use stand_ins::{above, method};

macro_rules! named {
    ($($model:path,)*) => { [$((stringify!($model), $model as fn())),*] };
}

fn main() {
    let models = named![
        selector::one_name_gets_one_record,
        selector::the_trie_grows_under_a_reader,
        cache::a_reader_meets_a_fill_and_a_replacement,
        cache::a_reader_meets_growth,
        ownership::an_upgrade_meets_the_last_release,
        ownership::two_threads_make_the_first_weak_reference,
        runtime::initialize_runs_once_before_any_use,
        runtime::a_subclass_stays_closed_until_its_superclass_is_ready,
        runtime::initializers_that_wait_for_each_other_fail,
        observing::a_removal_meets_a_set,
        observing::the_last_removal_meets_a_new_observer,
    ];
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    let is_wanted = |name: &str| wanted.is_empty() || wanted.iter().any(|part| name.contains(part));
    assert!(models.iter().any(|(name, _)| is_wanted(name)), "no model's name contains any of {wanted:?}");
    for (name, model) in models.into_iter().filter(|(name, _)| is_wanted(name)) {
        eprint!("{name} ... ");
        eprintln!("ok in {} executions", sync::explore(model));
    }
}
