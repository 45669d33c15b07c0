//! The first step of a miss: letting the class add the method.

use std::cell::Cell;
use std::iter;

use crate::error::Error;
use crate::object::Class;
use crate::registry::{self, ensure_initialized};
use crate::selector::Sel;
use crate::sync::{Defer, local};

/// A resolver that this thread is inside of.
struct Asking {
    class: &'static Class,
    selector: Sel,
    outer: *const Asking,
}

local! {
    static INNERMOST: Cell<*const Asking> = Cell::new(std::ptr::null());
}

/// Whether this thread is inside a resolver, which may be about to add a method.
pub(crate) fn is_resolving() -> bool {
    !INNERMOST.get().is_null()
}

/// Sends `+resolveInstanceMethod:` or `+resolveClassMethod:`. Its answer is ignored: the caller looks again anyway.
///
/// Says whether the resolver has had its chance. Until it has, a miss must not be cached for other threads to find.
pub(crate) fn resolve(class: &'static Class, selector: Sel) -> Result<bool, Error> {
    class.require_own()?;
    if selector.is_reserved() {
        return Ok(true);
    }
    registry::register_late_classes()?;
    if registry::lock().find(class, selector).is_some() {
        return Ok(true);
    }
    let asking = Asking { class: class.without_generated(), selector, outer: INNERMOST.get() };
    // SAFETY: each link is a local of a call that has not returned.
    let mut outer = iter::successors(unsafe { asking.outer.as_ref() }, |outer| unsafe { outer.outer.as_ref() });
    // A resolver may well ask whether the method is there yet.
    if outer.any(|outer| outer.class == asking.class && outer.selector == selector) {
        return Ok(false);
    }
    INNERMOST.set(&raw const asking);
    let _leave = Defer(|| INNERMOST.set(asking.outer));

    if class.is_metaclass() {
        ask(class.instance_class(), crate::sel!(resolveClassMethod:), selector)?;
        if registry::lock().find(class, selector).is_some() {
            return Ok(true);
        }
    }
    ask(asking.class, crate::sel!(resolveInstanceMethod:), selector).map(|()| true)
}

fn ask(receiver: &'static Class, resolver: Sel, missing: Sel) -> Result<(), Error> {
    ensure_initialized(receiver)?;
    let method = registry::lock().find(receiver.isa(), resolver);
    method.map_or(Ok(false), |method| method.call(receiver, resolver, (missing,))).map(drop)
}
