//! Reading new declarations, and `+load`.

use super::collection::{is_settled, poll_inventory, settle, take_arrived};
use super::gate::{self, Task};
use super::lock;
use crate::error::Error;
use crate::sync::Defer;
use crate::upcalls;

/// Reads new declarations and runs their `+load` methods. Every slow path starts here.
#[inline]
pub(crate) fn register_pending_classes() -> Result<(), Error> {
    if is_settled() { Ok(()) } else { load() }
}

/// The same, after looking for libraries that were loaded since. It is for listings, and for names that are not found.
pub(crate) fn register_late_classes() -> Result<(), Error> {
    poll_inventory();
    register_pending_classes()
}

#[cold]
fn load() -> Result<(), Error> {
    if !gate::enter(Task::Load, is_settled)? {
        return Ok(());
    }
    let _leave = Defer(|| gate::leave(|running| running.retain(|running| running.task != Task::Load)));
    poll_inventory();
    loop {
        let mut runtime = lock();
        runtime.read_declarations(take_arrived());
        upcalls::bind_foreign_classes(&mut runtime);
        match runtime.declarations.loads.pop_if(|_| !upcalls::are_loads_held()) {
            Some(load) => {
                let (class, method) = (runtime.realize(load.block.class)?, load.method);
                drop(runtime);
                upcalls::autoreleasepool(|| method.implementation.call::<(), ()>(class, method.selector(), ()))?;
            }
            None if settle() => return Ok(()),
            None => {}
        }
    }
}
