//! Method tables, and keeping every cache and inline guard true to them.

use std::{mem, ptr};

use super::declarations::Source;
use super::{Runtime, SlotUse};
use crate::error::{Error, ErrorKind};
use crate::method::{Implementation, ImplementationHandle, MessageName, Method, Refusal, Signature};
use crate::object::{Class, Flags};
use crate::selector::Sel;
use crate::upcalls;

/// What one class itself says about one selector. These are most of a class's memory, so what is rare lives elsewhere.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    /// What a replacement must agree with.
    pub(crate) signature: &'static Signature,
    /// `None` where the class only hooks a method that it inherits.
    pub(crate) body: Option<&'static Implementation>,
    /// Runs this class's hooks, and then the body.
    pub(crate) hooks: Option<&'static Implementation>,
    pub(crate) source: Option<&'static Source>,
    /// The class itself has declared the method, whatever has replaced that since.
    pub(crate) is_own: bool,
    /// An Objective-C method here has had Rust types, which hold for its overrides too.
    pub(crate) is_vouched: bool,
    /// How many subclasses have an entry for the selector, with none between.
    overriders: u32,
}

impl Entry {
    pub(super) fn method(&self) -> Option<&'static Implementation> {
        self.hooks.or(self.body)
    }

    pub(super) fn conflict(&self) -> Option<&'static Implementation> {
        self.body.filter(|body| matches!(body.refusal(), Some(Refusal::Conflict(_))))
    }

    pub(super) fn is_as_declared(&self) -> bool {
        self.source.is_some_and(|source| self.method() == Some(&source.method.implementation))
    }

    /// Lets typed calls inline the declared body while it is what they would reach.
    pub(super) fn update_guard(&self, class: &'static Class) {
        let Some(Source { method, .. }) = self.source else { return };
        let is_untouched = self.is_as_declared() && class.has(Flags::INITIALIZED);
        // A root's methods are also sent to class objects, which must be initialised first.
        method.set_direct(is_untouched.then_some(class), self.overriders == 0 && class.superclass().is_some());
    }
}

#[inline]
pub(crate) fn require_unreserved(selector: Sel) -> Result<(), Error> {
    if selector.is_reserved() { Err(reserved(selector)) } else { Ok(()) }
}

#[cold]
fn reserved(selector: Sel) -> Error {
    let message = format!("`{selector}` manages an object's life, which only the runtime may do; use `Id` and `Drop`");
    Error::new(ErrorKind::UnsafeMethod, message)
}

impl Class {
    pub(crate) fn require_changeable(&self) -> Result<(), Error> {
        self.require_own()?;
        if self.instance_class().has(Flags::GENERATED) {
            return Err(Error::new(ErrorKind::Unsupported, "the runtime generated this class; change its superclass"));
        }
        if self.is_retired() {
            return Err(Error::new(ErrorKind::Unsupported, "the class has been disposed of"));
        }
        Ok(())
    }

    /// An error that suggests the nearest selector that instances do respond to.
    pub(crate) fn no_such_method(&self, selector: &str, kind: ErrorKind, message: impl Into<String>) -> Error {
        let class = self.immortal();
        Error::new(kind, message)
            .suggesting(selector, move || super::lock().selectors(class).into_iter().map(Sel::name).collect())
    }
}

impl Runtime {
    /// The selectors of the class's own and inherited methods, with repeats.
    pub(crate) fn selectors(&mut self, class: &Class) -> Vec<Sel> {
        let mut selectors = Vec::new();
        for above in class.ancestors() {
            selectors.extend(self.tables(above).methods.keys());
        }
        selectors
    }

    /// The nearest class from `class` up with an entry for `selector`, and that entry.
    pub(crate) fn find_entry(&mut self, class: &Class, selector: Sel) -> Option<(&'static Class, Entry)> {
        let mut ancestors = class.ancestors().take_while(|_| selector.is_defined());
        ancestors.find_map(|above| Some((above, *self.tables(above).methods.get(&selector)?)))
    }

    /// What a message to an instance of `class` runs.
    pub(crate) fn find(&mut self, class: &Class, selector: Sel) -> Option<&'static Implementation> {
        self.find_entry(class, selector)?.1.method()
    }

    /// Changes the class's entry, making one with `signature` if need be, and publishes the change.
    pub(crate) fn edit(
        &mut self,
        class: &'static Class,
        selector: Sel,
        signature: &'static Signature,
        change: impl FnOnce(&mut Entry),
    ) {
        if class.is_retired() {
            return;
        }
        let existing = self.tables(class).methods.get(&selector).copied();
        if existing.is_none() {
            // First, so that no call inlines the inherited body once another has reached the new one.
            self.recount_inherited(class, selector, |overriders| overriders + 1);
        }
        let new =
            Entry { signature, body: None, hooks: None, source: None, is_own: false, is_vouched: false, overriders: 0 };
        let mut entry = existing.unwrap_or(new);
        change(&mut entry);
        // No subclass has anything to do with a new name. That spares a category on the root a walk of every class.
        let is_new_name = !(selector.is_defined() || selector.is_cached() || selector.is_part_of_new());
        selector.mark_defined();

        if entry.method().is_none() {
            self.tables(class).methods.remove(&selector);
        }
        let found = entry.method().or_else(|| self.find(class, selector));
        entry.overriders = if is_new_name { 0 } else { self.refresh(class, selector, found, entry.body) };
        // The overriders below count for this entry while there is one, and otherwise for the inherited one.
        if existing.is_none() && entry.overriders > 0 {
            self.recount_inherited(class, selector, |overriders| overriders - entry.overriders);
        }
        if entry.method().is_some() {
            self.store(class, selector, entry);
        } else {
            self.recount_inherited(class, selector, |overriders| overriders + entry.overriders - 1);
        }
        if existing.is_some_and(|old| old.body.is_some()) != entry.body.is_some() {
            self.forget_accessors(class);
        }
        self.reconsider_misses(class, selector);
        if selector.is_part_of_new() {
            self.restore_plain_new(class.instance_class());
        }
        if !class.instance_class().has(Flags::UNREGISTERED) {
            upcalls::advance_cache_version();
        }
    }

    /// `class` has no entry of its own.
    fn recount_inherited(&mut self, class: &Class, selector: Sel, count: impl FnOnce(u32) -> u32) {
        if let Some((owner, inherited)) = self.find_entry(class, selector) {
            self.store(owner, selector, Entry { overriders: count(inherited.overriders), ..inherited });
        }
    }

    /// Counts afresh who overrides the method that `class` has or inherits, after it has gained or lost a subclass.
    pub(crate) fn recount(&mut self, class: &Class, selector: Sel) {
        if let Some((owner, entry)) = self.find_entry(class, selector) {
            self.edit(owner, selector, entry.signature, |_| {});
        }
    }

    /// Sets the flag on `class` and below, wherever `new` is made of the default root's own methods alone.
    fn restore_plain_new(&mut self, class: &'static Class) {
        let (selectors, mut remaining) = (Sel::PARTS_OF_NEW.map(Sel::register), vec![class]);
        while let Some(class) = remaining.pop() {
            // Not `declared`, since a class gets its methods before it is published.
            let is_default_root = class.superclass().is_none()
                && class
                    .lineage()
                    .first()
                    .zip(self.declarations.default_root)
                    .is_some_and(|(own, root)| ptr::eq(*own, root));
            let is_plain = |entry: &Entry| {
                is_default_root && entry.is_as_declared() && entry.source.is_some_and(|s| s.block.category.is_none())
            };
            let mut has_only_plain = |class| {
                let methods = &self.tables(class).methods;
                selectors.iter().filter_map(|selector| methods.get(selector)).all(is_plain)
            };
            let inherits_plain = class.superclass().map_or(is_default_root, |above| above.has(Flags::PLAIN_NEW));
            if inherits_plain && has_only_plain(class) && has_only_plain(class.isa()) {
                class.set(Flags::PLAIN_NEW);
                remaining.extend(self.tables(class).subclasses.iter().filter(|below| !below.is_metaclass()));
            }
        }
    }

    /// Brings the class's cache up to date after its ancestors have changed.
    pub(crate) fn republish(&mut self, class: &'static Class, selector: Sel) {
        let (found, body) = (self.find(class, selector), self.own_body(class, selector));
        self.revise_cache(class, selector, found, body);
        self.forget_accessors(class);
        if selector.is_part_of_new() {
            class.instance_class().clear(Flags::PLAIN_NEW);
        }
    }

    pub(super) fn store(&mut self, class: &'static Class, selector: Sel, entry: Entry) {
        match &mut self.closed_guards {
            Some(closed) => {
                entry.source.inspect(|source| source.method.set_direct(None, false));
                closed.push((class, selector));
            }
            None => entry.update_guard(class),
        }
        self.tables(class).methods.insert(selector, entry);
    }

    /// Updates the caches of `class` and of the subclasses that inherit from it. Returns how many override it.
    fn refresh(
        &mut self,
        class: &'static Class,
        selector: Sel,
        found: Option<&'static Implementation>,
        body: Option<&'static Implementation>,
    ) -> u32 {
        let (mut next, mut remaining, mut overriders) = (Some(class), mem::take(&mut self.walk), 0);
        let changes_new = selector.is_part_of_new();
        while let Some(current) = next {
            if current != class && self.tables(current).methods.contains_key(&selector) {
                overriders += 1;
            } else {
                self.revise_cache(current, selector, found, body.filter(|_| current == class));
                if changes_new {
                    current.instance_class().clear(Flags::PLAIN_NEW);
                }
                remaining.extend(&self.tables(current).subclasses);
            }
            next = remaining.pop();
        }
        self.walk = remaining;
        overriders
    }

    /// Checks that safe code may make `method` the class's method for `selector`. The receiver's type is the caller's
    /// to check, before locking: testing for a protocol may take the lock.
    pub(crate) fn check_install(
        &mut self,
        class: &'static Class,
        selector: Sel,
        method: &Implementation,
    ) -> Result<(), Error> {
        require_unreserved(selector)?;
        class.require_changeable()?;
        self.require_open_to_rust(class, selector, upcalls::Reach::Class)?;
        method.require_safe()?;
        method.signature().require_arity_of(selector)?;
        let Some((_, entry)) = self.find_entry(class, selector) else { return Ok(()) };
        entry.body.map_or(Ok(()), Implementation::require_safe)?;
        if method.signature().can_replace(entry.signature, selector) {
            return Ok(());
        }
        let (old, new) = (entry.signature, method.signature());
        let message = format!("the method is `{old}`, but the new code is `{new}`{}", old.advice_for(new));
        Err(Error::new(ErrorKind::TypeMismatch, message))
    }

    /// Sets the class's own body, and returns the one that it had.
    pub(crate) fn install(
        &mut self,
        class: &'static Class,
        selector: Sel,
        method: ImplementationHandle,
    ) -> Option<ImplementationHandle> {
        let replaced = self.own_body(class, selector).map(Implementation::handle);
        let body = self.place(class, selector, SlotUse::Body, method);
        self.set_body(class, selector, body, |_| {});
        if replaced.as_ref().is_some_and(|replaced| replaced.as_static().is_none()) {
            self.discard(replaced.clone());
        }
        replaced
    }

    /// Exchanges two of the class's own functions, if they are safe and have the very same types, and so need no
    /// further check. Says whether it did.
    pub(crate) fn exchange_alike(&mut self, class: &'static Class, selectors: [Sel; 2]) -> bool {
        let [Some(first), Some(second)] = selectors.map(|selector| self.tables(class).methods.get(&selector).copied())
        else {
            return false;
        };
        let (Some(first_body), Some(second_body)) = (first.body, second.body) else { return false };
        let may_move = |body: &Implementation, to: Entry, selector: Sel| {
            let is_function = body.interceptor().is_none() && body.refusal().is_none();
            is_function && !selector.is_reserved() && body.signature().is_same(to.signature)
        };
        let are_alike = may_move(first_body, second, selectors[1])
            && may_move(second_body, first, selectors[0])
            && selectors
                .iter()
                .all(|selector| self.require_open_to_rust(class, *selector, upcalls::Reach::Class).is_ok());
        if are_alike {
            self.edit(class, selectors[0], first.signature, |entry| entry.body = Some(second_body));
            self.edit(class, selectors[1], second.signature, |entry| entry.body = Some(first_body));
        }
        are_alike
    }

    /// Sets the class's own body, and empties the slot that this takes the place of.
    pub(crate) fn set_body(
        &mut self,
        class: &'static Class,
        selector: Sel,
        body: &'static Implementation,
        change: impl FnOnce(&mut Entry),
    ) {
        let old = self.own_body(class, selector).filter(|old| *old != body);
        self.edit(class, selector, body.signature(), |entry| {
            entry.body = Some(body);
            change(entry);
        });
        if let Some(old) = old {
            self.keep_imp(old);
            old.slot().inspect(|_| self.discard(old.fill_slot(class, None)));
        }
    }

    /// The nearest body from `class` up, looking under hooks.
    pub(crate) fn find_method(&mut self, class: &Class, selector: Sel) -> Option<Method> {
        let mut ancestors = class.without_generated().ancestors().take_while(|_| selector.is_defined());
        ancestors.find_map(|above| Some(Method::new(above, selector, self.own_body(above, selector)?)))
    }

    pub(crate) fn own_body(&mut self, class: &Class, selector: Sel) -> Option<&'static Implementation> {
        self.tables(class).methods.get(&selector)?.body
    }
}

/// What to do about a method that the class already has.
#[derive(PartialEq)]
pub(crate) enum IfDefined {
    Refuse,
    Replace,
}

/// The one way in which safe code puts a method on a class.
pub(crate) fn define(
    class: &'static Class,
    selector: Sel,
    method: ImplementationHandle,
    if_defined: IfDefined,
) -> Result<Option<ImplementationHandle>, Error> {
    // Only an exchange makes code that has to change as it moves.
    let method =
        if method.interceptor().is_some() { upcalls::portable(&mut super::lock(), &method, class) } else { method };
    let receivers = method.require_receivers_of(class);
    let mut runtime = super::lock();
    let mut checked = receivers.and_then(|()| runtime.check_install(class, selector, &method));
    if if_defined == IfDefined::Refuse && runtime.own_body(class, selector).is_some() {
        checked = Err(Error::new(ErrorKind::Conflict, "the class already has this method; use `replace_method`"));
    }
    if let Err(error) = checked {
        // A closure's captures are the user's code, which may take the lock or panic.
        drop((runtime, method));
        return Err(error.during(format_args!("cannot define {}", MessageName(class, selector))));
    }
    Ok(runtime.install(class, selector, method))
}
