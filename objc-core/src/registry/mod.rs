//! The tables of all classes and methods, behind one lock, and the ways that classes come to exist.
//!
//! The lock guards changes and cache fills only: a warm send never takes it, and no user code runs under it.

mod declarations;
mod dispose;
mod foreign;
mod gate;
mod initialize;
mod ivar;
mod listing;
mod load;
mod lookup;
mod methods;
mod names;
mod objc_methods;
mod pair;
#[cfg(test)]
mod shortcut_tests;

pub use declarations::{Declaration, Export, MethodBlock};
pub(crate) use declarations::{realize, run_finalizer};
pub(crate) use initialize::ensure_initialized;
pub use ivar::Ivar;
pub(crate) use load::register_pending_classes;
pub(crate) use lookup::Query;
pub(crate) use methods::{Entry, IfDefined, define, require_unreserved};
pub use objc_methods::{ObjcMethod, set_imp_maker};
pub(crate) use objc_methods::{construct_ivars, destruct_ivars, send_if_cached, send_reserved};
pub use pair::ClassPair;
pub(crate) use pair::require_valid_name;

use crate::above::Protocol;
use crate::error::OrRaise;
use crate::hash::{HashMap, Seeded};
use crate::object::{Blueprint, CacheKey, CacheStorage, Class};
use crate::selector::Sel;
use crate::sync::{Mutex, MutexGuard};

static RUNTIME: Mutex<Runtime> = Mutex::new(Runtime {
    tables: Vec::new(),
    names: names::Names::new(),
    declarations: declarations::Index::new(),
    call_site_keys: HashMap::with_hasher(Seeded),
    hooked_objects: HashMap::with_hasher(Seeded),
});

pub(crate) fn lock() -> MutexGuard<'static, Runtime> {
    RUNTIME.lock()
}

/// The runtime once it knows every declaration, for a caller with no `Result` to return.
#[track_caller]
pub(crate) fn current() -> MutexGuard<'static, Runtime> {
    register_pending_classes().or_raise();
    lock()
}

pub(crate) struct Runtime {
    /// By `Class::index`.
    tables: Vec<Tables>,
    names: names::Names,
    declarations: declarations::Index,
    /// The keys under which each selector's senders have been cached. The program's text bounds their number.
    call_site_keys: HashMap<Sel, Vec<CacheKey>>,
    /// How many instances of a generated class have hooks on a selector.
    pub(crate) hooked_objects: HashMap<(&'static Class, Sel), usize>,
}

/// What changes about one class or metaclass.
#[derive(Default)]
pub(crate) struct Tables {
    pub(crate) methods: HashMap<Sel, Entry>,
    pub(crate) subclasses: Vec<&'static Class>,
    pub(crate) protocols: Vec<&'static Protocol>,
    cache: CacheStorage,
    compiled: Option<Box<objc_methods::ObjcTables>>,
}

impl Tables {
    pub(crate) fn compiled(&mut self) -> &mut objc_methods::ObjcTables {
        self.compiled.get_or_insert_default()
    }
}

impl Runtime {
    pub(crate) fn tables(&mut self, class: &Class) -> &mut Tables {
        &mut self.tables[class.index as usize]
    }

    /// Builds a pair and links it under its superclass. It has no name in the table yet.
    ///
    /// # Safety
    /// As for [`Blueprint::build`].
    pub(crate) unsafe fn build(&mut self, blueprint: Blueprint) -> &'static Class {
        // SAFETY: the caller's promise.
        unsafe { self.build_at(blueprint, [Blueprint::allocate(), Blueprint::allocate()]) }
    }

    /// # Safety
    /// As for [`Blueprint::build`].
    pub(crate) unsafe fn build_at(&mut self, blueprint: Blueprint, places: [*mut Class; 2]) -> &'static Class {
        let index = u32::try_from(self.tables.len() + 1).expect("fewer than 2^31 classes") - 1;
        // SAFETY: the caller's promise.
        let class = unsafe { blueprint.build(places, index) };
        for half in [class, class.isa()] {
            self.tables.push(Tables::default());
            if let Some(superclass) = half.superclass() {
                self.tables(superclass).subclasses.push(half);
            }
        }
        class
    }

    /// `class` and all below it.
    pub(crate) fn descendants(&mut self, class: &'static Class) -> Vec<&'static Class> {
        let (mut found, mut visited) = (vec![class], 0);
        while let Some(&next) = found.get(visited) {
            found.extend(&self.tables(next).subclasses);
            visited += 1;
        }
        found
    }
}
