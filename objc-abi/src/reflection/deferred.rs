//! Methods that the loader has put off defining. A Foundation has some ten thousand, and a short program uses few.
//!
//! A class gets its own before it is initialised, and before C asks about them or changes them. Rust may ask in other
//! ways, so nothing is put off in a program that has Rust classes.

use std::iter;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use foldhash::HashMap;
use objc_core::__abi::{self, Mutex};
use objc_core::Class;

/// It defines methods with [`define_emitted`](super::define_emitted), and runs no code of the program's.
type Work = Box<dyn FnOnce() + Send>;

/// By metaclass, in order. The lock is held while the work is done, so that other threads wait for all of it.
static DEFERRED: LazyLock<Mutex<HashMap<&'static Class, Vec<Work>>>> = LazyLock::new(Mutex::default);

/// False only if there is no work, not even in progress. It is written under that lock.
static MAY_HAVE_WORK: AtomicBool = AtomicBool::new(false);

/// Has [`do_or_defer`] put off the work for this new class.
pub(crate) fn start_deferring(class: &'static Class) {
    let mut deferred = DEFERRED.lock();
    deferred.insert(class.isa(), Vec::new());
    // Relaxed: a thread that sees this takes the lock.
    MAY_HAVE_WORK.store(true, Ordering::Relaxed);
}

pub(crate) fn do_or_defer(class: &'static Class, work: impl FnOnce() + Send + 'static) {
    if let Some(earlier) = DEFERRED.lock().get_mut(class.isa()) {
        return earlier.push(Box::new(work));
    }
    work();
}

/// Gives a class or metaclass, and those above it, all their methods.
#[inline]
pub(crate) fn require_methods(class: &'static Class) {
    if !__abi::is_initialized(class) {
        define_deferred(class);
    }
}

#[inline(never)]
fn define_deferred(class: &'static Class) {
    let mut deferred = DEFERRED.lock();
    let metaclasses =
        iter::successors(Some(if class.is_metaclass() { class } else { class.isa() }), |own| own.superclass());
    let work: Vec<_> = metaclasses.filter_map(|metaclass| deferred.remove(metaclass)).collect();
    work.into_iter().rev().flatten().for_each(|work| work());
}

/// For a question about the methods of every class.
#[inline]
pub(super) fn require_all_methods() {
    // Acquire: pairs with the release in `define_all_deferred`, so all its work is seen.
    if MAY_HAVE_WORK.load(Ordering::Acquire) {
        define_all_deferred();
    }
}

#[cold]
fn define_all_deferred() {
    let mut deferred = DEFERRED.lock();
    std::mem::take(&mut *deferred).into_values().flatten().for_each(|work| work());
    // Release: pairs with the acquire in `require_all_methods`.
    MAY_HAVE_WORK.store(false, Ordering::Release);
}
