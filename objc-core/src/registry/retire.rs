//! The end of a class that was made at run time.
//!
//! Anyone may still hold a `&'static Class`, so the structure and its name stay. All else is dropped, or kept for the
//! next class that needs the same.

use std::any::TypeId;
use std::collections::VecDeque;
use std::{mem, ptr};

use super::closures::SlotKey;
use super::{Runtime, lock};
use crate::error::{Error, ErrorKind};
use crate::hash::{HashMap, Seeded};
use crate::method::{Imp, Implementation};
use crate::object::{AnyObject, Class, Constraint, Flags, InstanceLayout};

/// The address of the layout that is extended, if any, and the ivars that are added to it.
type LayoutKey = (usize, Vec<(Box<str>, TypeId)>);

/// What retired classes have left.
pub(super) struct Spares {
    pub(super) indices: Vec<u32>,
    /// Oldest first, each with the count of [`retired`](Self::retired) classes when it was freed.
    pub(super) slots: HashMap<SlotKey, VecDeque<(usize, &'static Implementation)>>,
    /// Objective-C methods that no table has any more, by [`imp_key`], so that adding one again takes no more memory.
    imps: HashMap<[usize; 2], Vec<&'static Implementation>>,
    layouts: HashMap<LayoutKey, Vec<&'static InstanceLayout>>,
    /// The classes themselves, so that a leak checker can tell them from a leak.
    classes: Vec<&'static Class>,
}

impl Spares {
    pub(super) const fn new() -> Self {
        Self {
            indices: Vec::new(),
            slots: HashMap::with_hasher(Seeded),
            imps: HashMap::with_hasher(Seeded),
            layouts: HashMap::with_hasher(Seeded),
            classes: Vec::new(),
        }
    }

    /// How many classes have been retired.
    pub(super) fn retired(&self) -> usize {
        self.classes.len()
    }
}

fn imp_key(imp: Imp, receiver: &Constraint) -> [usize; 2] {
    [imp as usize, ptr::from_ref(receiver).addr()]
}

fn key_of(layout: &InstanceLayout) -> LayoutKey {
    let ivars = layout.own_ivars.iter().map(|ivar| (ivar.name.clone(), ivar.storage.id()));
    (layout.base.map_or(0, |base| ptr::from_ref(base).addr()), ivars.collect())
}

/// The layouts that were made for one class.
#[derive(Default)]
pub(super) struct OwnLayouts(pub(super) Vec<&'static InstanceLayout>);

impl Runtime {
    /// `layout` for good: a retired class's that is just like it, if there is one.
    pub(super) fn keep_layout(&mut self, layout: InstanceLayout) -> &'static InstanceLayout {
        let spare = self.spares.layouts.get_mut(&key_of(&layout)).and_then(Vec::pop);
        spare.unwrap_or_else(|| Box::leak(Box::new(layout)))
    }

    /// Keeps a body that is leaving a table, if it is Objective-C's.
    pub(super) fn keep_imp(&mut self, body: &'static Implementation) {
        if let Some(imp) = body.imp().filter(|_| body.objc_types().is_some()) {
            let known = self.spares.imps.entry(imp_key(imp, body.types().receiver)).or_default();
            known.extend((!known.contains(&body)).then_some(body));
        }
    }

    pub(crate) fn spare_imps(&self, imp: Imp, receiver: &Constraint) -> &[&'static Implementation] {
        self.spares.imps.get(&imp_key(imp, receiver)).map_or(&[], Vec::as_slice)
    }

    /// Frees the class's name, and closes it to new instances and subclasses. The caller then has it
    /// [leave service](Class::leave_service).
    pub(crate) fn close(&mut self, class: &'static Class) -> Result<(), Error> {
        let refuse = |reason: String| Err(Error::new(ErrorKind::Unsupported, reason));
        if class.declared().is_some() {
            return refuse("it is declared in Rust".into());
        }
        let is_gone = Flags::METACLASS | Flags::GENERATED | Flags::HIDDEN | Flags::DISPOSED | Flags::UNREGISTERED;
        if let Some(subclass) = self.tables(class).subclasses.iter().find(|subclass| !subclass.has(is_gone)) {
            return refuse(format!("{subclass} inherits from it"));
        }
        for class in self.with_generated(class) {
            class.set(Flags::DISPOSED);
            self.release_name(class);
        }
        Ok(())
    }

    /// The subclass that was generated for `class`, if any, and then `class`.
    fn with_generated(&mut self, class: &'static Class) -> Vec<&'static Class> {
        let generated = self.tables(class).subclasses.iter().filter(|subclass| subclass.has(Flags::GENERATED));
        generated.copied().chain([class]).collect()
    }

    /// One by one, so that the methods which they override can be inlined again.
    pub(crate) fn remove_methods(&mut self, class: &'static Class) {
        for (selector, entry) in self.tables(class).methods.clone() {
            entry.body.inspect(|body| self.keep_imp(body));
            self.edit(class, selector, entry.signature, |entry| (entry.body, entry.hooks) = (None, None));
        }
    }

    fn empty(&mut self, class: &'static Class) {
        // First, so that no warm send runs what the class only inherits.
        class.cache.retire(&mut self.tables(class).cache, |_, _| true);
        self.remove_methods(class);
        self.release_slots(class);
        self.unlink(class);
        let mut tables = self.take_tables(class);
        for layout in tables.existing_attachment::<OwnLayouts>().map(mem::take).unwrap_or_default().0 {
            self.spares.layouts.entry(key_of(layout)).or_default().push(layout);
        }
        self.discard(tables);
    }
}

impl AnyObject {
    /// The answer of the object's isa. Another thread may meanwhile change that, and retire the old class, which then
    /// has lost its methods and hooks. The new one is asked in that case.
    #[inline]
    pub(crate) fn ask_isa<R>(&self, ask: impl Fn(&'static Class) -> R) -> R {
        loop {
            let isa = self.isa();
            let answer = ask(isa);
            if !isa.is_retired() || self.isa() == isa {
                return answer;
            }
        }
    }
}

/// Empties a class that has been disposed of and is out of use. From then on it only inherits.
pub(crate) fn retire(class: &'static Class) {
    let mut runtime = lock();
    for class in runtime.with_generated(class) {
        runtime.empty(class.isa());
        runtime.empty(class);
        runtime.spares.classes.push(class);
    }
}
