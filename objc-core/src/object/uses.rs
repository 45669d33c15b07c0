//! Knowing when a class that was made at run time is out of use: disposed of, with no instance or subclass left.

use std::iter;

use super::{AnyObject, Class, Flags};
use crate::hash::HashSet;
use crate::sync::{AtomicIsize, Defer, Mutex, Ordering};
use crate::upcalls;

/// The share of a class that has not been disposed of. It is large so that C, which may overwrite an isa behind the
/// runtime's back, cannot bring the count to zero.
const IN_SERVICE: isize = isize::MAX / 2;

pub(super) struct UseCount(AtomicIsize);

impl UseCount {
    pub(super) fn new() -> Self {
        Self(AtomicIsize::new(IN_SERVICE))
    }
}

impl Class {
    /// Counts an instance or subclass, unless the class is out of use.
    #[must_use]
    #[inline]
    pub(crate) fn add_use(&self) -> bool {
        let add = |uses: isize| (uses > 0).then_some(uses + 1);
        // Relaxed: what the class holds is guarded by the runtime lock.
        self.use_count().is_none_or(|uses| uses.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add).is_ok())
    }

    /// Keeps the class from being retired until the result is dropped, unless it is out of use already.
    #[inline]
    pub(crate) fn keep_in_use(&self) -> Option<impl Sized> {
        self.add_use().then(|| Defer(|| self.remove_use()))
    }

    /// Undoes [`add_use`](Self::add_use). The last use drops the class's closures, so no lock may be held.
    #[inline]
    pub(crate) fn remove_use(&self) {
        if self.has(Flags::DISPOSABLE) {
            self.remove_uses(1);
        }
    }

    /// Called once, when the class is disposed of. No lock may be held.
    pub(crate) fn leave_service(&self) {
        self.remove_uses(IN_SERVICE);
    }

    /// A class that is retired no longer uses its superclass.
    fn remove_uses(&self, count: isize) {
        // Release and acquire: pair with each other, so every send to an instance happens before the class is emptied.
        let is_last = |uses: &AtomicIsize, count| (1..=count).contains(&uses.fetch_sub(count, Ordering::AcqRel));
        for (class, count) in self.without_generated().ancestors().zip(iter::once(count).chain(iter::repeat(1))) {
            if !class.use_count().is_some_and(|uses| is_last(uses, count)) {
                break;
            }
            upcalls::retire(class);
        }
    }

    /// A hooked object still counts for the class that it had.
    #[inline]
    fn use_count(&self) -> Option<&'static AtomicIsize> {
        self.has(Flags::DISPOSABLE).then(|| &self.without_generated().uses.0)
    }
}

/// The run-time classes that an object has left, while they are in use. A send that began then is still theirs.
#[derive(Default)]
struct FormerClasses(Mutex<HashSet<&'static Class>>);

impl AnyObject {
    /// Called before the object gets another class.
    pub(crate) fn remember_class(&self) {
        let class = self.isa().without_generated();
        if class.has(Flags::DISPOSABLE) {
            // SAFETY: classes and their lock are `Send + Sync`.
            let mut former = unsafe { self.attachment::<FormerClasses>() }.0.lock();
            if former.len() == former.capacity() {
                // Relaxed: a class that is out of use stays so.
                former.retain(|class| class.uses.0.load(Ordering::Relaxed) > 0);
            }
            former.insert(class);
        }
    }

    #[inline]
    pub(crate) fn is_or_was_kind_of(&self, class: &Class) -> bool {
        // SAFETY: only `remember_class` puts anything in.
        let former = || unsafe { self.existing_attachment::<FormerClasses>() };
        self.is_kind_of(class)
            || former().is_some_and(|former| former.0.lock().iter().any(|was| was.is_subclass_of(class)))
    }
}
