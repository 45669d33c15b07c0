//! How declarations reach the runtime: each is submitted by a constructor, before `main` or as its library is loaded.

use std::mem;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Declaration;
use crate::sync::Mutex;

/// The declarations that the runtime has not read.
static ARRIVED: Mutex<Vec<&'static Declaration>> = Mutex::new(Vec::new());
static IS_SETTLED: AtomicBool = AtomicBool::new(false);

/// Hands the runtime a declaration, which it reads on its next slow path.
pub fn announce(declaration: &'static Declaration) {
    #[cfg(feature = "plugins")]
    if super::image::intercept(declaration) {
        return;
    }
    let mut arrived = ARRIVED.lock();
    arrived.push(declaration);
    // Relaxed: the lock publishes the declaration.
    IS_SETTLED.store(false, Ordering::Relaxed);
}

/// Whether every declaration that has arrived has been read, and its `+load` run.
#[inline]
pub(super) fn is_settled() -> bool {
    // Acquire: pairs with the release in `settle`, so what `+load` did is seen.
    IS_SETTLED.load(Ordering::Acquire)
}

/// Makes the next slow path wait for the `+load` methods that have been queued.
pub(crate) fn unsettle() {
    let _arrived = ARRIVED.lock();
    // Relaxed: as in `announce`.
    IS_SETTLED.store(false, Ordering::Relaxed);
}

pub(super) fn take_arrived() -> Vec<&'static Declaration> {
    mem::take(&mut ARRIVED.lock())
}

/// Notes that all that was taken has been dealt with, unless more has arrived.
pub(super) fn settle() -> bool {
    let arrived = ARRIVED.lock();
    // Release: pairs with the acquire in `is_settled`.
    IS_SETTLED.store(arrived.is_empty(), Ordering::Release);
    arrived.is_empty()
}

inventory::collect!(Declaration);

/// Announces what `inventory` has gained since the last call. It says nothing when it does, and lists in no fixed
/// order, so this takes a pass over every declaration.
pub(super) fn poll_inventory() {
    static SEEN: Mutex<Vec<&'static Declaration>> = Mutex::new(Vec::new());
    let address = |declaration: &&Declaration| std::ptr::from_ref(*declaration).addr();
    let mut seen = SEEN.lock();
    if inventory::iter::<Declaration>.into_iter().count() > seen.len() {
        seen.sort_by_key(address);
        let is_new = |declaration: &&Declaration| seen.binary_search_by_key(&address(declaration), address).is_err();
        let new: Vec<_> = inventory::iter::<Declaration>.into_iter().filter(is_new).collect();
        new.iter().copied().for_each(announce);
        seen.extend(new);
    }
}

/// Submits a [`Declaration`].
#[cfg(not(any(feature = "plugins", all(feature = "__libobjc", target_os = "linux", not(loom)))))]
#[doc(hidden)]
#[macro_export]
macro_rules! __submit {
    ($declaration:expr) => {
        $crate::__private::inventory::submit!($declaration);
    };
}

/// Submits a [`Declaration`] ahead of every constructor of the program's own. Objective-C runs `+load` from those, and
/// needs its Rust superclasses by then; `inventory`'s constructors could come after.
/// Nor could those tell which plug-in a declaration comes from.
#[cfg(any(feature = "plugins", all(feature = "__libobjc", target_os = "linux", not(loom))))]
#[doc(hidden)]
#[macro_export]
macro_rules! __submit {
    ($declaration:expr) => {
        const _: () = {
            static __DECLARATION: $crate::__private::Declaration = $declaration;
            #[used]
            #[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
            #[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func,mod_init_funcs"))]
            #[cfg_attr(not(any(windows, target_vendor = "apple")), unsafe(link_section = ".init_array.00090"))]
            static __CONSTRUCTOR: extern "C" fn() = {
                extern "C" fn announce() {
                    $crate::__private::announce(&__DECLARATION);
                }
                announce
            };
        };
    };
}
