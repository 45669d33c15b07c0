//! Keeping safe code from initialising a library's object twice. An `init` takes the ivars to be as `alloc` left them.

use std::collections::hash_map::Entry;
use std::ptr;
use std::sync::atomic::{AtomicU8, Ordering};

use super::external::stands_for_builtin;
use crate::error::{Error, ErrorKind};
use crate::hash::{HashMap, Seeded};
use crate::method::is_being_made_by_c;
use crate::object::{AnyObject, Class, Flags};
use crate::sync::Mutex;

/// The few objects whose `alloc` has set an ivar, and how many `init`s each awaits: a placeholder is given out many
/// times.
static PREPARED: Mutex<HashMap<usize, usize>> = Mutex::new(HashMap::with_hasher(Seeded));

/// Notes what an `alloc` has returned to Rust.
pub(crate) fn note_allocated(object: &AnyObject) {
    if has_set_ivars(object) {
        *PREPARED.lock().entry(object.address()).or_default() += 1;
    }
}

/// Fails unless the object may be sent the `init` that is about to be.
pub(crate) fn require_uninitialized(object: &AnyObject) -> Result<(), Error> {
    if is_being_made_by_c(object) || !has_set_ivars(object) || take_prepared(object) {
        return Ok(());
    }
    let message = format!("this {} has been initialised, and cannot be again", object.class());
    Err(Error::new(ErrorKind::UnsafeMethod, message))
}

fn take_prepared(object: &AnyObject) -> bool {
    match PREPARED.lock().entry(object.address()) {
        Entry::Vacant(_) => return false,
        Entry::Occupied(awaited) if *awaited.get() == 1 => _ = awaited.remove(),
        Entry::Occupied(mut awaited) => *awaited.get_mut() -= 1,
    }
    true
}

/// Whether any ivar of a library's class is not zero.
fn has_set_ivars(object: &AnyObject) -> bool {
    let compiled = object.isa().nearest_in_framework(Flags::IN_LIBRARY).filter(|_| !object.isa().has(Flags::TAGGED));
    let Some(compiled) = compiled else { return false };
    // A built-in ancestor may have Rust's fields, which do not start as zeros.
    let builtin = compiled.ancestors().find(|above| stands_for_builtin(above));
    (builtin.map_or(size_of::<usize>(), Class::instance_size)..compiled.instance_size()).any(|offset| {
        // SAFETY: the object has a class with these ivars and is not tagged, so they are in its memory.
        // Relaxed: the answer only decides on a refusal.
        unsafe { &*ptr::with_exposed_provenance::<AtomicU8>(object.address() + offset) }.load(Ordering::Relaxed) != 0
    })
}
