//! The runtime lock, and the tables of each class.

use std::any::Any;
use std::mem;
use std::ops::{Deref, DerefMut};

use super::retire::Spares;
use super::{Entry, Property, Protocol, declarations, names, register_pending_classes};
use crate::error::OrRaise;
use crate::hash::{AddressMap, HashMap, HashSet, Seeded, Unseeded};
use crate::object::{Blueprint, CacheKey, CacheStorage, Class, Flags};
use crate::selector::Sel;
use crate::sync::{Mutex, MutexGuard, Ordering};

static RUNTIME: Mutex<Runtime> = Mutex::new(Runtime {
    tables: Vec::new(),
    scratch: None,
    names: names::Names::new(),
    declarations: declarations::Index::new(),
    protocols: HashMap::with_hasher(Seeded),
    properties: HashSet::with_hasher(Seeded),
    call_site_keys: AddressMap::with_hasher(Unseeded),
    under_root: Vec::new(),
    spares: Spares::new(),
    closed_guards: None,
    walk: Vec::new(),
    discarded: Vec::new(),
});

pub(crate) struct Runtime {
    /// By `Class::index`.
    tables: Vec<Tables>,
    /// What stands in for the tables of a retired class, or another runtime's. Whatever is written to it is forgotten.
    scratch: Option<Tables>,
    pub(crate) names: names::Names,
    pub(crate) declarations: declarations::Index,
    pub(crate) protocols: HashMap<&'static str, Vec<&'static Protocol>>,
    /// Every property record. Equal ones are one, so that classes which come and go leave none behind.
    pub(super) properties: HashSet<&'static Property>,
    /// The keys under which each selector has been cached for call sites, and whether each is an inline probe that must
    /// miss a method that can fail. The program's text bounds their number.
    pub(super) call_site_keys: AddressMap<Sel, Vec<(CacheKey, bool)>>,
    /// The runtime's own classes that inherit from whichever class is the root.
    pub(crate) under_root: Vec<&'static Class>,
    pub(super) spares: Spares,
    /// While many methods change together, the inline guards that are to open afterwards.
    pub(super) closed_guards: Option<Vec<(&'static Class, Sel)>>,
    /// Empty. It is kept so that a change to a method allocates nothing to walk the subclasses.
    pub(super) walk: Vec<&'static Class>,
    discarded: Vec<Box<dyn Send>>,
}

/// Holds the runtime lock. What was [discarded](Runtime::discard) meanwhile is dropped once that is released.
pub(crate) struct RuntimeGuard {
    runtime: MutexGuard<'static, Runtime>,
    discarded: Vec<Box<dyn Send>>,
}

pub(crate) fn lock() -> RuntimeGuard {
    RuntimeGuard { runtime: RUNTIME.lock(), discarded: Vec::new() }
}

/// The runtime once it knows every declaration, for a caller with no `Result` to return.
#[track_caller]
pub(crate) fn current() -> RuntimeGuard {
    register_pending_classes().or_raise();
    lock()
}

impl Deref for RuntimeGuard {
    type Target = Runtime;

    fn deref(&self) -> &Runtime {
        &self.runtime
    }
}

impl DerefMut for RuntimeGuard {
    fn deref_mut(&mut self) -> &mut Runtime {
        &mut self.runtime
    }
}

impl Drop for RuntimeGuard {
    fn drop(&mut self) {
        if self.runtime.scratch.is_some() {
            self.runtime.discard_scratch();
        }
        mem::swap(&mut self.discarded, &mut self.runtime.discarded);
    }
}

/// The index of a class that has given up its tables.
const RETIRED: u32 = u32::MAX;

/// What changes about one class or metaclass.
#[derive(Default)]
pub(crate) struct Tables {
    pub(crate) methods: AddressMap<Sel, Entry>,
    pub(crate) subclasses: Vec<&'static Class>,
    /// Where the class is in its superclass's `subclasses`.
    position: u32,
    /// How many lookups a disposable class has answered without its cache.
    pub(super) uncached_lookups: u32,
    /// How many classes had been retired when this one was built.
    pub(super) retired_when_built: usize,
    pub(super) cache: CacheStorage,
    /// What only some classes have: at most one value of each type.
    attachments: Vec<Box<dyn Any + Send>>,
}

impl Tables {
    pub(crate) fn attachment<T: Default + Send + 'static>(&mut self) -> &mut T {
        if self.existing_attachment::<T>().is_none() {
            self.attachments.push(Box::<T>::default());
        }
        self.existing_attachment().expect("it has just been made")
    }

    pub(crate) fn existing_attachment<T: 'static>(&mut self) -> Option<&mut T> {
        self.attachments.iter_mut().find_map(|attachment| attachment.downcast_mut())
    }
}

impl Class {
    /// Whether the class has been disposed of, and has then lost its last instance and subclass.
    pub(crate) fn is_retired(&self) -> bool {
        // Relaxed: it is written under the runtime lock, which a lookup that finds the class emptied has taken.
        self.index.load(Ordering::Relaxed) == RETIRED
    }
}

impl Runtime {
    #[inline(always)]
    pub(crate) fn tables(&mut self, class: &Class) -> &mut Tables {
        // Relaxed: the runtime lock is held.
        match class.index.load(Ordering::Relaxed) {
            index if index != RETIRED && class.is_own() => &mut self.tables[index as usize],
            _ => self.fresh_scratch(),
        }
    }

    #[cold]
    fn fresh_scratch(&mut self) -> &mut Tables {
        self.discard_scratch();
        self.scratch.insert(Tables::default())
    }

    /// Drops `value` when the lock is released, since that may run the user's code.
    pub(crate) fn discard(&mut self, value: impl Send + 'static) {
        self.discarded.push(Box::new(value));
    }

    fn discard_scratch(&mut self) {
        if let Some(scratch) = self.scratch.take().filter(|scratch| !scratch.attachments.is_empty()) {
            self.discard(scratch);
        }
    }

    /// Builds a pair and links it under its superclass. It has no name in the table yet.
    ///
    /// # Safety
    /// As for [`Blueprint::build`].
    pub(crate) unsafe fn build(&mut self, blueprint: Blueprint) -> &'static Class {
        // SAFETY: the places are new, and the blueprint is as this function requires.
        unsafe { self.build_at(blueprint, [Blueprint::allocate(), Blueprint::allocate()]) }
    }

    /// # Safety
    /// As for [`Blueprint::build`].
    pub(crate) unsafe fn build_at(&mut self, blueprint: Blueprint, places: [*mut Class; 2]) -> &'static Class {
        let indices = [(); 2].map(|()| {
            self.spares.indices.pop().unwrap_or_else(|| {
                self.tables.push(Tables::default());
                u32::try_from(self.tables.len()).expect("fewer than 2^31 classes") - 1
            })
        });
        // SAFETY: the layout extends the superclass's, and the places are unshared and never freed.
        let class = unsafe { blueprint.build(places, indices) };
        if let Some(superclass) = class.superclass().filter(|_| !class.has(Flags::GENERATED)) {
            // It fails only for a retired superclass, which has nothing left to keep.
            _ = superclass.add_use();
        }
        for own in [class, class.isa()] {
            self.tables(own).retired_when_built = self.spares.retired();
            self.link(own);
        }
        class
    }

    /// Adds a class or metaclass to its superclass's list.
    pub(crate) fn link(&mut self, class: &'static Class) {
        let Some(superclass) = class.superclass() else { return };
        let siblings = &mut self.tables(superclass).subclasses;
        siblings.push(class);
        self.tables(class).position = siblings.len() as u32 - 1;
    }

    /// Takes it off again, in constant time.
    pub(crate) fn unlink(&mut self, class: &'static Class) {
        let Some(superclass) = class.superclass().filter(|superclass| !superclass.is_retired()) else { return };
        let position = self.tables(class).position;
        let siblings = &mut self.tables(superclass).subclasses;
        siblings.swap_remove(position as usize);
        if let Some(&moved) = siblings.get(position as usize) {
            self.tables(moved).position = position;
        }
    }

    /// Takes a class's tables away, and frees their place for another's.
    pub(super) fn take_tables(&mut self, class: &Class) -> Tables {
        let tables = mem::take(self.tables(class));
        // Relaxed: the runtime lock is held.
        self.spares.indices.push(class.index.swap(RETIRED, Ordering::Relaxed));
        tables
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
