//! The order in which GCC's runtime calls `+load`.
//!
//! It puts the classes of the modules that have waited, newest module first, in a tree by inheritance. It then visits
//! each class before its subclasses, and of two siblings the one that it met later first. A class's own method comes
//! before those of its categories.

use std::cmp::Reverse;
use std::{iter, mem, ptr};

use foldhash::HashMap;
use objc_core::{Class, Imp, autoreleasepool};

use super::emitted::Category;
use super::{Name, made_class};
use crate::loader::{call_load, has_load_callback, tell_load_callback};

/// What has been loaded since the last round.
#[derive(Default)]
pub(super) struct Loads(Round);

#[derive(Default)]
pub(super) struct Round {
    /// The classes and categories of each module.
    modules: Vec<(Vec<Name>, &'static [&'static Category])>,
    methods: Vec<(&'static Class, Imp)>,
}

impl Loads {
    pub(super) fn note_module(&mut self, classes: Vec<Name>, categories: &'static [&'static Category]) {
        self.0.modules.push((classes, categories));
    }

    pub(super) fn note_method(&mut self, class: &'static Class, load: Imp) {
        self.0.methods.push((class, load));
    }

    pub(super) fn take_round(&mut self) -> Round {
        mem::take(&mut self.0)
    }
}

impl Round {
    pub(super) fn run(mut self) {
        if self.methods.len() > 1 {
            let mut met = HashMap::default();
            for class in self.members().flat_map(|(class, _)| lineage(class)) {
                let next = met.len();
                met.entry(class.name()).or_insert(next);
            }
            let path = |class| Vec::from_iter(lineage(class).map(|above| Reverse(met.get(above.name()).copied())));
            self.methods.sort_by_cached_key(|(class, _)| path(class));
        }
        for &(class, load) in &self.methods {
            // SAFETY: it is the `+load` of the class or of one of its categories.
            autoreleasepool(|| unsafe { call_load(class, load) });
        }
        if has_load_callback() {
            for (class, category) in self.members() {
                tell_load_callback(class, category.map_or(ptr::null(), |category| ptr::from_ref(category).cast()));
            }
        }
    }

    /// Each class, and each category that has its class.
    fn members(&self) -> impl Iterator<Item = (&'static Class, Option<&'static Category>)> {
        let named = self.modules.iter().rev().flat_map(|(classes, categories)| {
            let categories = categories.iter().map(|own| (own.class.get().unwrap_or_default(), Some(*own)));
            classes.iter().map(|name| (*name, None)).chain(categories)
        });
        named.filter_map(|(name, category)| Some((made_class(name)?, category)))
    }
}

/// The class and those above it, the root first.
fn lineage(class: &'static Class) -> impl Iterator<Item = &'static Class> {
    Vec::from_iter(iter::successors(Some(class), |class| class.superclass())).into_iter().rev()
}
