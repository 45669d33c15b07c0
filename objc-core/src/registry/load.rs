//! `+load`, and noticing declarations that arrive with a library loaded later.

use std::ptr;

use super::gate::{self, Task};
use super::{Declaration, lock};
use crate::above;
use crate::error::Error;
use crate::sync::{AtomicPtr, Defer, Ordering};

/// The newest declaration that has been read, with every `+load` up to it run.
static SETTLED: AtomicPtr<Declaration> = AtomicPtr::new(ptr::null_mut());

fn address(declaration: Option<&'static Declaration>) -> *mut Declaration {
    declaration.map_or(ptr::null_mut(), |declaration| ptr::from_ref(declaration).cast_mut())
}

#[inline]
fn is_settled() -> bool {
    // Acquire: pairs with the release in `load`, so what `+load` did is seen.
    SETTLED.load(Ordering::Acquire) == address(inventory::iter::<Declaration>.into_iter().next())
}

/// Reads new declarations and runs their `+load` methods. Every slow path starts here.
#[inline]
pub(crate) fn register_pending_classes() -> Result<(), Error> {
    if is_settled() { Ok(()) } else { load() }
}

#[cold]
fn load() -> Result<(), Error> {
    if !gate::enter(Task::Load, is_settled)? {
        return Ok(());
    }
    let _leave = Defer(|| gate::leave(|running| running.retain(|running| running.task != Task::Load)));
    loop {
        let mut runtime = lock();
        runtime.read_declarations();
        runtime.bind_foreign();
        let Some(load) = runtime.declarations.loads.pop() else {
            SETTLED.store(address(runtime.declarations.newest), Ordering::Release);
            return Ok(());
        };
        let class = runtime.realize(load.block.class)?;
        drop(runtime);
        above::autoreleasepool(|| load.method.implementation.call::<(), ()>(class, load.method.selector(), ()))?;
    }
}
