//! `+initialize` and its gate, over tables that hold nothing but each class's initialiser.

#[path = "../../../objc-core/src/registry/gate.rs"]
mod gate;
#[path = "../../../objc-core/src/registry/initialize.rs"]
mod initialize;

use std::cell::OnceCell;
use std::collections::HashMap;

use initialize::ensure_initialized;

use crate::error::{Error, ErrorKind};
use crate::object::Class;
use crate::selector::Sel;
use crate::sync::{Plain, immortal, race};

#[derive(Default)]
struct Runtime {
    methods: HashMap<Sel, Method>,
}

struct Method;

fn lock() -> Runtime {
    Runtime::default()
}

fn register_pending_classes() -> Result<(), Error> {
    Ok(())
}

impl Runtime {
    fn find_early(&self, _: &Class, _: Sel) -> Option<Method> {
        Some(Method)
    }

    fn tables(&mut self, _: &Class) -> &Self {
        self
    }
}

impl Method {
    fn call(&self, class: &Class, _: Sel, (): ()) -> Result<(), Error> {
        (class.initializer)()
    }

    fn update_guard(&self, _: &Class) {}
}

/// A class whose initialiser first messages `other`, and then counts its run.
fn class(
    superclass: Option<&'static Class>,
    other: &'static OnceCell<&'static Class>,
) -> (&'static Class, &'static Plain<usize>) {
    let runs = immortal(Plain::new(0));
    let initializer = move || {
        other.get().map_or(Ok(()), |other| ensure_initialized(other))?;
        runs.set(runs.get() + 1);
        Ok(())
    };
    (Class::new(superclass, initializer), runs)
}

fn message(class: &Class, runs: &Plain<usize>) {
    ensure_initialized(class).unwrap();
    assert_eq!(runs.get(), 1);
}

pub(crate) fn initialize_runs_once_before_any_use() {
    let itself = immortal(OnceCell::new());
    let (class, runs) = class(None, itself);
    itself.get_or_init(|| class);
    race(|| message(class, runs), || message(class, runs));
}

/// The superclass's initialiser messages the subclass, whose own initialiser therefore returns first.
pub(crate) fn a_subclass_stays_closed_until_its_superclass_is_ready() {
    let below = immortal(OnceCell::new());
    let (parent, parent_runs) = class(None, below);
    let (child, child_runs) = class(Some(parent), immortal(OnceCell::new()));
    below.get_or_init(|| child);
    race(|| message(parent, parent_runs), || message(child, parent_runs));
    assert_eq!(child_runs.get(), 1);
}

/// loom fails on a deadlock. At most one thread is refused, and both classes end up open.
pub(crate) fn initializers_that_wait_for_each_other_fail() {
    let (after_left, after_right) = (immortal(OnceCell::new()), immortal(OnceCell::new()));
    let (left, right) = (class(None, after_left).0, class(None, after_right).0);
    after_left.get_or_init(|| right);
    after_right.get_or_init(|| left);
    let (mine, theirs) = race(|| ensure_initialized(left), || ensure_initialized(right));
    let refusals: Vec<_> = [mine, theirs].into_iter().filter_map(|result| Some(result.err()?.kind())).collect();
    assert!(matches!(refusals[..], [] | [ErrorKind::Cycle]));
    assert!(ensure_initialized(left).and(ensure_initialized(right)).is_ok());
}
