//! Names that arrive as data. A selector is never freed, so asking about a name must not make one.

use std::ptr;
use std::sync::OnceLock;

use super::{NSObject, NSProxy};
use crate::error::Error;
use crate::hash::HashSet;
use crate::object::{Class, ClassType};
use crate::registry::{self, ensure_initialized, register_pending_classes};
use crate::sel;
use crate::selector::{Family, Sel};

/// The selector with this name, unless no instance of `class` can have a method for it.
#[inline]
pub(super) fn selector_for(class: &'static Class, name: &str) -> Result<Option<Sel>, Error> {
    // Either may add methods.
    register_pending_classes()?;
    ensure_initialized(class)?;
    Sel::lookup(name).map_or_else(|| new_selector_for(class, name), |selector| Ok(Some(selector)))
}

fn new_selector_for(class: &'static Class, name: &str) -> Result<Option<Sel>, Error> {
    let resolves = |resolver| overrides(class.instance_class().isa(), resolver);
    let is_needed = Family::is_reserved(name)
        || resolves(sel!(resolveInstanceMethod:))?
        || class.is_metaclass() && resolves(sel!(resolveClassMethod:))?;
    Ok(is_needed.then(|| Sel::register(name)))
}

/// Whether instances of `class` answer `selector` with anything but a built-in root class's own method.
pub(super) fn overrides(class: &'static Class, selector: Sel) -> Result<bool, Error> {
    static DEFAULTS: OnceLock<HashSet<usize>> = OnceLock::new();
    let Some(method) = class.lookup(selector)? else { return Ok(false) };
    let roots = [NSObject::class(), NSProxy::class()];
    let defaults = DEFAULTS.get_or_init(|| {
        let (mut runtime, mut defaults) = (registry::lock(), HashSet::default());
        for owner in roots.into_iter().flat_map(|root| [root, root.isa()]) {
            let sources = runtime.tables(owner).methods.values().filter_map(|entry| entry.source);
            let own = sources.filter(|source| source.block.category.is_none());
            defaults.extend(own.map(|source| ptr::from_ref(&source.method.implementation).addr()));
        }
        defaults
    });
    Ok(!defaults.contains(&ptr::from_ref(method).addr()))
}
