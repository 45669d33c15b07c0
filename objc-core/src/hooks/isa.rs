//! Changing a live object's isa.
//!
//! An object has a class, which `set_class` changes, and perhaps hooks of its own. While it has any, its isa is the
//! subclass generated for that class, whose methods run them. Both change under the object's lock.

use std::cell::Cell;
use std::ptr;
use std::sync::Arc;

use super::chain::{Detour, Wrapped, cannot_hook};
use super::{CowList, Hook, ObjectLock, Snapshot};
use crate::error::{Error, ErrorKind};
use crate::hash::{AddressMap, HashMap};
use crate::object::{AnyObject, Blueprint, Class, Flags};
use crate::registry::{self, ensure_initialized};
use crate::selector::Sel;
use crate::sync::Defer;
use crate::upcalls;

struct ObjectHooks(ObjectLock<AddressMap<Sel, Chain>>);

/// Unlike a map, a `Vec` goes on dropping after one hook's captures panic.
impl Drop for ObjectHooks {
    fn drop(&mut self) {
        drop(self.0.get_mut().drain().collect::<Vec<_>>());
    }
}

struct Chain {
    method: Wrapped,
    hooks: CowList<dyn Hook>,
    /// One for each isa that a shared object has had, since a send that read an earlier one may still be on its way.
    detours: HashMap<&'static Class, Detour>,
}

impl Chain {
    /// Returns the detours that are no longer needed. Dropping one takes the runtime lock, so it is done outside the
    /// object's.
    fn add_detour(&mut self, object: &AnyObject, detour: Detour) -> Vec<Detour> {
        let (mut spare, is_confined) = (Vec::new(), !object.crosses_threads());
        if is_confined || self.detours.len() == self.detours.capacity() {
            let ended = self.detours.extract_if(|generated, _| is_confined || generated.is_retired());
            spare.extend(ended.map(|(_, detour)| detour));
        }
        spare.extend(self.detours.insert(detour.generated, detour));
        spare
    }
}

/// Which hook to take off an object.
#[derive(Clone, Copy)]
pub(crate) struct HookId(Sel, u64);

#[inline(always)]
pub(super) fn chain_of(object: &AnyObject, selector: Sel) -> Option<Snapshot<dyn Hook>> {
    object.existing_hooks()?.0.read(
        #[inline(always)]
        |chains| Some(chains.get(&selector)?.hooks.snapshot()),
    )
}

/// The subclass that hooked instances of `class` move to, made on first use.
fn generated_subclass(class: &'static Class) -> Result<&'static Class, Error> {
    #[derive(Default)]
    struct Generated(Option<&'static Class>);

    // A class that C has made for one object runs the hooks itself. Its methods find their superclass through the isa.
    if class.has(Flags::HIDDEN) {
        return Ok(class);
    }
    let mut runtime = registry::lock();
    let generated = runtime.tables(class).attachment::<Generated>().0.unwrap_or_else(|| {
        let (name, instance_layout) = (format!("NSKVONotifying_{class}").leak(), class.instance_layout());
        let blueprint =
            Blueprint { name, superclass: Some(class), instance_layout, flags: Flags::GENERATED, declared: None };
        // SAFETY: it has its superclass's instance layout.
        let generated = unsafe { runtime.build(blueprint) };
        if !class.has(Flags::DISPOSED) {
            // It works as well without a name, if that is taken.
            _ = runtime.claim_name(generated);
        }
        *runtime.tables(class).attachment::<Generated>().0.insert(generated)
    });
    drop(runtime);
    ensure_initialized(generated).map(|()| generated)
}

impl AnyObject {
    /// Changes the class of this one object, and returns the one that it had. Its hooks and observers stay.
    ///
    /// # Errors
    /// Unless `class` has the same fields, declared class and threading as the current one: in practice, both come
    /// from one class by adding only methods at run time. Also if the object is a class, a tagged pointer or dying,
    /// or `class` lacks a method that the object has hooked.
    pub fn set_class(&self, class: &Class) -> Result<&'static Class, Error> {
        let class = class.immortal();
        let attempt =
            |error: Error| error.during(format_args!("cannot make {} a {class}", self.isa().describe_instance()));
        self.require_interchangeable(class).and_then(|()| ensure_initialized(class)).map_err(attempt)?;
        if !class.add_use() {
            return Err(attempt(disposed()));
        }
        // The class that the object does not end up with.
        let unused = Cell::new(class);
        let _unused = Defer(|| unused.get().remove_use());
        // SAFETY: nothing is put in.
        let hooks = unsafe { self.hooks() };
        let (mut isa, mut prepared) = (class, HashMap::default());
        loop {
            let mut chains = hooks.0.lock();
            let unprepared: Vec<_> =
                chains.iter().filter(|(s, _)| !prepared.contains_key(*s)).map(|(s, c)| (*s, c.method)).collect();
            if unprepared.is_empty() {
                unused.set(self.isa().without_generated());
                self.remember_class();
                // SAFETY: `isa` has the layout and threading of `class`, which were checked.
                unsafe { self.store_isa(if chains.is_empty() { class } else { isa }) };
                let added =
                    chains.iter_mut().filter_map(|(s, chain)| Some(chain.add_detour(self, prepared.remove(s)?)));
                let spare: Vec<_> = added.collect();
                drop((chains, spare));
                return Ok(unused.get());
            }
            // Preparing may run a resolver or `+initialize`, so it is done unlocked.
            drop(chains);
            for (selector, hooked) in unprepared {
                let (method, detour);
                (isa, method, detour) = prepare(class, selector, hooked.is_safe()).map_err(attempt)?;
                let (signature, hooked) = (method.signature, hooked.signature);
                if !signature.can_replace(hooked, selector) {
                    let message = format!("`{selector}` is hooked as `{hooked}`, but is `{signature}` there");
                    return Err(attempt(Error::new(ErrorKind::TypeMismatch, message)));
                }
                prepared.insert(selector, detour);
            }
        }
    }

    fn require_interchangeable(&self, class: &Class) -> Result<(), Error> {
        self.require_own_isa()?;
        class.require_open()?;
        let obstacle = if !ptr::eq(self.isa().instance_layout(), class.instance_layout()) {
            "the two classes have different fields or Rust types"
        } else if self.isa().has(Flags::HEADERLESS) != class.has(Flags::HEADERLESS) {
            "only one of the two classes has its instances allocated by the Foundation"
        } else if !upcalls::have_one_framework_class(self.isa(), class) {
            "the two classes descend from different classes of a library"
        } else if self.is_thread_safe() != class.is_thread_safe() {
            "only one of the two classes is thread-safe"
        } else {
            return Ok(());
        };
        Err(Error::new(ErrorKind::TypeMismatch, obstacle))
    }

    fn require_own_isa(&self) -> Result<(), Error> {
        let obstacle = match self.retain_count() {
            None if self.is_headerless() => "the runtime does not see the object's last release",
            None => "classes, tagged pointers and static objects keep their isa",
            Some(0) => "the object is being deallocated",
            Some(_) => return Ok(()),
        };
        Err(Error::new(ErrorKind::Unsupported, obstacle))
    }

    /// Adds `hook` around this object's method, as the outermost hook. An unsafe method stays closed to safe code; it
    /// is for the caller to refuse a hook on one.
    ///
    /// # Safety
    /// The object is confined, or the hook is `Send + Sync`.
    pub(crate) unsafe fn add_hook(&self, selector: Sel, hook: Arc<dyn Hook>) -> Result<HookId, Error> {
        loop {
            let class = self.isa().without_generated();
            self.require_own_isa().map_err(cannot_hook(class, selector))?;
            // Another thread may take the object from its class and dispose of that, which must not retire it yet.
            let in_use = class.keep_in_use();
            let prepared = in_use.as_ref().map_or_else(|| Err(disposed()), |_| prepare(class, selector, false));
            // SAFETY: the object is confined, or the hook is `Send + Sync`.
            let mut chains = unsafe { self.hooks() }.0.lock();
            if self.isa().without_generated() == class {
                let (generated, method, detour) = prepared.map_err(cannot_hook(class, selector))?;
                let new = || Chain { method, hooks: CowList::new(self.crosses_threads()), detours: HashMap::default() };
                let chain = chains.entry(selector).or_insert_with(new);
                // SAFETY: a generated class has its superclass's layout and threading.
                unsafe { self.store_isa(generated) };
                let (id, earlier) = (chain.hooks.add(hook), chain.add_detour(self, detour));
                drop((chains, earlier));
                return Ok(HookId(selector, id));
            }
        }
    }

    /// Takes a hook off, and restores the isa after the last.
    pub(crate) fn remove_hook(&self, HookId(selector, id): HookId) {
        let Some(hooks) = self.existing_hooks() else { return };
        let mut chains = hooks.0.lock();
        let hook = chains.get_mut(&selector).and_then(|chain| chain.hooks.remove(id));
        let was_last = chains.get(&selector).is_some_and(|chain| chain.hooks.is_empty());
        let ended = was_last.then(|| chains.remove(&selector));
        if chains.is_empty() {
            // SAFETY: a generated class has its superclass's layout and threading.
            unsafe { self.store_isa(self.isa().without_generated()) };
        }
        drop((chains, ended));
        drop(hook);
    }

    /// # Safety
    /// The object is confined, or what is put in is `Send + Sync`.
    unsafe fn hooks(&self) -> &ObjectHooks {
        // SAFETY: the lock suits the object's threading, and so do the hooks.
        unsafe { self.attachment_with(|| ObjectHooks(ObjectLock::new(self, AddressMap::default()))) }
    }

    #[inline]
    fn existing_hooks(&self) -> Option<&ObjectHooks> {
        // SAFETY: only `add_hook` puts anything in.
        unsafe { self.existing_attachment() }
    }
}

fn disposed() -> Error {
    Error::new(ErrorKind::Unsupported, "it has been disposed of")
}

/// The generated subclass of `class`, ready to run objects' hooks for `selector`, and what that method is like.
fn prepare(
    class: &'static Class,
    selector: Sel,
    must_be_safe: bool,
) -> Result<(&'static Class, Wrapped, Detour), Error> {
    let method = Wrapped::of(class, selector, must_be_safe)?;
    let generated = generated_subclass(class)?;
    Ok((generated, method, Detour::new(generated, selector, method)))
}
