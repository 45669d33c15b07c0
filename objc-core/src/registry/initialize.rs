//! `+initialize`: sent once to each class, superclass first, before its first message or instance.

use super::gate::{self, Running, Task};
use super::{lock, register_pending_classes};
use crate::error::Error;
use crate::object::{Class, Flags};
use crate::selector::Site;
use crate::sync::Defer;

/// Returns once the pair is initialised, or is being initialised by this thread.
#[inline]
pub(crate) fn ensure_initialized(class: &Class) -> Result<(), Error> {
    if class.has(Flags::INITIALIZED) { Ok(()) } else { initialize(class.instance_class()) }
}

#[cold]
fn initialize(class: &'static Class) -> Result<(), Error> {
    static INITIALIZE: Site = Site::new("initialize");
    class.require_own().and_then(|()| register_pending_classes())?;
    crate::upcalls::require_methods(class);
    let pending: Vec<_> = class.ancestors().take_while(|above| !above.has(Flags::INITIALIZED)).collect();
    for class in pending.into_iter().rev() {
        // GCC's runtime runs one initialiser at a time, so its classes may need each other. In a cycle the other
        // threads are waiting, and this one goes on as it would if it had started them all.
        let entered = gate::enter(Task::Initialize(class), || class.has(Flags::INITIALIZED));
        if !entered.or_else(|cycle| if class.has(Flags::HEADERLESS) { Ok(false) } else { Err(cycle) })? {
            continue;
        }
        // A class whose initialiser panics counts as initialised.
        let _leave = Defer(|| gate::leave(|running| finish(class, running)));
        let selector = INITIALIZE.selector();
        let method = lock().find_early(class.isa(), selector).filter(|_| !class.has(Flags::GENERATED | Flags::HIDDEN));
        match method.map(|method| (method, method.objc_imp(selector))) {
            // Directly, since a call from Rust would drain what it autoreleases for its sender.
            // SAFETY: `+initialize` takes nothing, and is due.
            Some((_, Some(imp))) => unsafe { class.call_plain_imp(imp, selector) },
            Some((method, None)) => method.call(class, selector, ())?,
            None => {}
        }
    }
    Ok(())
}

/// Opens the class to other threads, unless this one is still initialising its superclass, and then any subclasses
/// that were waiting for it in the same way.
fn finish(class: &'static Class, running: &mut Vec<Running>) {
    if let Some(own) = running.iter_mut().find(|running| running.task == Task::Initialize(class)) {
        own.has_returned = true;
    }
    let openable = |running: &Running| match running.task {
        Task::Initialize(class) if running.has_returned => {
            class.superclass().is_none_or(|superclass| superclass.has(Flags::INITIALIZED)).then_some(class)
        }
        _ => None,
    };
    while let Some((index, class)) = running.iter().enumerate().find_map(|(index, r)| Some((index, openable(r)?))) {
        running.swap_remove(index);
        let mut runtime = lock();
        for owner in [class, class.isa()] {
            owner.set(Flags::INITIALIZED);
            for entry in runtime.tables(owner).methods.values() {
                entry.update_guard(owner);
            }
        }
    }
}
