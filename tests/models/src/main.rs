//! loom runs each model over and over, in other interleavings and with the stale reads that the memory model allows.
//!
//! The models use this package's library, which is objc-core's own source on loom's primitives. `cache` and `selector`
//! need private items, and include the files that have them. `weaken`, beside the manifest, shows that the models
//! notice a missing lock or ordering.
//!
//! Arguments pick the models whose names contain one of them.

extern crate objc_core_on_loom as objc_core;

mod cache;
mod explore;
#[expect(dead_code, reason = "the selector table needs only the hasher")]
#[path = "../../../objc-core/src/hash.rs"]
mod hash;
mod observing;
mod ownership;
mod runtime;
mod selector;
mod sync;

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
        ownership::an_upgrade_meets_the_last_release_of_a_foundations_object,
        ownership::two_threads_make_the_first_weak_reference,
        ownership::two_releases_from_c_meet,
        ownership::a_release_from_c_meets_a_new_weak_reference,
        runtime::a_first_send_meets_a_replacement,
        runtime::the_last_instance_meets_disposal,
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
        // Observing takes so many locks that all its interleavings would take too long.
        let max_preemptions = name.starts_with("observing").then_some(3);
        eprintln!("ok in {} executions", explore::explore(model, max_preemptions));
    }
}
