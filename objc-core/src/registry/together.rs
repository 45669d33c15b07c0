//! Changing many declared methods so that another thread sees none of the changes or all of them.

use super::realize::Hidden;
use super::{Runtime, Source};
use crate::hash::HashSet;
use crate::method::Role;
use crate::object::Class;
use crate::selector::Sel;

impl Source {
    /// The class or metaclass whose table has this method of `class`, if any does.
    pub(super) fn owner(&self, class: &'static Class) -> Option<&'static Class> {
        match self.method.role {
            Role::Instance => Some(class),
            Role::Class => Some(class.isa()),
            Role::Load | Role::Constructed | Role::Finalizer => None,
        }
    }
}

impl Runtime {
    /// Runs `change`, which edits these methods. First every way to them that takes no lock is closed, so that a send
    /// finds what was there before, or waits for the lock.
    pub(super) fn change_together(&mut self, methods: HashSet<(&'static Class, Sel)>, change: impl FnOnce(&mut Self)) {
        self.closed_guards = Some(Vec::new());
        for (class, selector) in methods {
            for below in self.descendants(class) {
                self.evict(below, selector);
            }
            if let Some((owner, entry)) = self.find_entry(class, selector) {
                self.store(owner, selector, entry);
            }
        }
        change(self);
        for (class, selector) in self.closed_guards.take().unwrap_or_default() {
            self.tables(class).methods.get(&selector).inspect(|entry| entry.update_guard(class));
        }
    }

    /// The methods that have been declared for the class's selector, the one in front last.
    pub(super) fn sources(&mut self, class: &Class, selector: Sel) -> Vec<&'static Source> {
        let tables = self.tables(class);
        let front = tables.methods.get(&selector).and_then(|entry| entry.source);
        let hidden = tables.existing_attachment::<Hidden>().into_iter().flat_map(|hidden| &hidden.0).copied();
        let mut sources: Vec<_> = hidden.filter(|source| source.method.selector() == selector).chain(front).collect();
        sources.sort_by_key(|source| source.order());
        sources
    }

    /// Takes away the class's declared methods for `selector`, and returns them. Its hooks stay.
    pub(super) fn detach(&mut self, class: &'static Class, selector: Sel) -> Vec<&'static Source> {
        let sources = self.sources(class, selector);
        let Some(front) = sources.last() else { return sources };
        if let Some(hidden) = self.tables(class).existing_attachment::<Hidden>() {
            hidden.0.retain(|source| source.method.selector() != selector);
        }
        // A closure that was put in the method's place goes with it.
        let body = self.own_body(class, selector);
        self.edit(class, selector, front.method.implementation.signature(), |entry| {
            (entry.body, entry.source, entry.is_own) = (None, None, false);
        });
        self.discard(body.map(|body| body.fill_slot(class, None)));
        sources
    }
}
