//! The header in front of a heap object, and its reference count.

use super::{AnyObject, Flags, SideTable};
use crate::sync::{AtomicIsize, AtomicPtr, Ordering, acquire};
use crate::upcalls;

/// How the instances of a type are counted.
#[derive(Clone, Copy)]
pub enum Counting {
    /// Only one thread sees the count.
    Plain,
    Atomic,
    /// Ask the object: it may be either, or a class, tagged pointer or static object with no count at all.
    Unknown,
}

#[repr(C)]
pub(crate) struct Header {
    pub(super) side_table: AtomicPtr<SideTable>,
    /// Positive while the object lives.
    count: AtomicIsize,
}

/// The count of a dying object: so far below zero that C's retains and releases never bring it back.
const DYING: isize = isize::MIN / 2;

const ATOMICALLY_COUNTED: Flags = Flags::THREAD_SAFE.union(Flags::HAS_OBJC).union(Flags::ATOMIC);

impl Header {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { side_table: AtomicPtr::default(), count: AtomicIsize::new(1) }
    }

    /// # Safety
    /// The object is counted, and its memory lasts for `'a`.
    #[inline(always)]
    pub(crate) unsafe fn of<'a>(object: &AnyObject) -> &'a Self {
        // SAFETY: a counted object has a header; the header ends where the object starts.
        unsafe { &*object.memory().cast::<Self>().sub(1) }
    }

    #[inline(always)]
    pub(crate) fn mark_dying(&self) {
        // Relaxed: a racing upgrade refuses zero and this alike.
        self.count.store(DYING, Ordering::Relaxed);
    }
}

impl AnyObject {
    /// How the header is counted; `None` if there is none.
    #[inline(always)]
    pub(crate) fn header_counting(&self) -> Option<Counting> {
        self.counting_unless(Flags::NO_HEADER)
    }

    /// How the header is counted, unless the class has any of `flags`. Those must include `NO_HEADER`.
    #[inline(always)]
    pub(crate) fn counting_unless(&self, flags: Flags) -> Option<Counting> {
        let own = self.stored_isa()?.flags();
        (!own.intersects(flags)).then_some(if own.intersects(ATOMICALLY_COUNTED) {
            Counting::Atomic
        } else {
            Counting::Plain
        })
    }

    /// Resolves `Unknown`; `None` unless the count in the header is all there is to it.
    #[inline(always)]
    fn counting(&self, known: Counting) -> Option<Counting> {
        let Counting::Unknown = known else { return Some(known) };
        self.counting_unless(Flags::NO_HEADER | Flags::COUNTS_BY_MESSAGE)
    }

    /// Whether the class has any of `flags`. A tagged pointer's does not count.
    #[inline(always)]
    pub(crate) fn is_stored_with(&self, flags: Flags) -> bool {
        self.stored_isa().is_some_and(|class| class.has(flags))
    }

    /// Sends `retain` or `release` to an Objective-C object that counts for itself.
    ///
    /// # Safety
    /// To release, the caller owns a reference.
    #[cold]
    #[track_caller]
    unsafe fn count_by_message(&self, is_retain: bool) {
        if is_retain && self.is_stored_with(Flags::TRANSIENT) {
            match self.is_stored_with(Flags::OBJC) {
                true => panic!("cannot retain an instance of {} in memory that is not the runtime's", self.class()),
                false => panic!("cannot retain a block that is on the stack; copy it"),
            }
        } else if is_retain && self.is_dying() {
            self.refuse_retain();
        } else if !self.is_stored_with(Flags::UNCOUNTED) {
            // SAFETY: a retain is always sound on a live object, and a release gives up the caller's reference.
            unsafe {
                upcalls::send_reserved(self, if is_retain { crate::sel!("retain") } else { crate::sel!("release") })
            };
        }
    }

    #[inline]
    pub(super) fn header(&self) -> Option<&Header> {
        // SAFETY: it is counted, and borrowed.
        self.header_counting().map(|_| unsafe { Header::of(self) })
    }

    /// How many owners the object has, or `None` for a class, tagged pointer or static object, which never dies.
    /// It is also `None` for an object compiled by GCC whose class has a `release` of its own.
    #[inline]
    pub fn retain_count(&self) -> Option<usize> {
        match self.header() {
            Some(header) => Some(header.count.load(Ordering::Relaxed).try_into().unwrap_or(0)),
            None => self.is_headerless().then(|| self.headerless_count())?,
        }
    }

    #[inline]
    pub(crate) fn is_dying(&self) -> bool {
        self.retain_count() == Some(0)
    }

    /// Makes weak references read as empty, and retains fail.
    ///
    /// # Safety
    /// The object is about to be destroyed.
    #[inline]
    pub(crate) unsafe fn mark_dying(&self) {
        if let Some(header) = self.header() {
            header.mark_dying();
        }
    }

    /// # Safety
    /// `known` is true of this object.
    #[inline(always)]
    #[track_caller]
    pub(super) unsafe fn increment(&self, known: Counting) {
        // SAFETY: `known` is true of the object, so `counting` is how its header is counted.
        unsafe {
            match self.counting(known) {
                Some(counting) if self.add_to_count(counting) < 0 => self.undo_retain(),
                None if self.is_stored_with(Flags::COUNTS_BY_MESSAGE | Flags::TRANSIENT) => self.count_by_message(true),
                _ => {}
            }
        }
    }

    /// Returns the count as it was.
    ///
    /// # Safety
    /// The object's header is counted in this way.
    #[inline(always)]
    pub(crate) unsafe fn add_to_count(&self, counting: Counting) -> isize {
        // SAFETY: it is counted, and borrowed.
        let count = unsafe { &Header::of(self).count };
        match counting {
            // SAFETY: no other thread can reach a confined object.
            Counting::Plain => unsafe { count.as_ptr().replace((*count.as_ptr()).wrapping_add(1)) },
            // Relaxed: the reference that we hold already orders our view of the object.
            _ => count.fetch_add(1, Ordering::Relaxed),
        }
    }

    /// Takes back a retain that found the count below zero. Were it left, enough of them would revive the object.
    #[cold]
    #[track_caller]
    fn undo_retain(&self) -> ! {
        // Relaxed: only this thread uses a dying object.
        if self.header().is_some_and(|header| header.count.fetch_sub(1, Ordering::Relaxed) < DYING + DYING / 2) {
            // The count overflowed, and other threads may go on using it.
            std::process::abort();
        }
        self.refuse_retain()
    }

    #[cold]
    #[track_caller]
    fn refuse_retain(&self) -> ! {
        panic!("cannot retain an instance of {} that is being deallocated", self.class())
    }

    /// Gives up one reference, and says whether it was the last.
    ///
    /// # Safety
    /// The caller owns a reference, and `known` is true of this object.
    #[inline(always)]
    pub(crate) unsafe fn decrement(&self, known: Counting) -> bool {
        let Some(counting) = self.counting(known) else {
            if self.is_stored_with(Flags::COUNTS_BY_MESSAGE) {
                // SAFETY: the caller owns the reference that this gives up.
                unsafe { self.count_by_message(false) };
            }
            return false;
        };
        // SAFETY: it is counted, and our reference keeps it until the count has changed.
        let count = unsafe { &Header::of(self).count };
        if let Counting::Plain = counting {
            // SAFETY: no other thread can reach a confined object.
            return unsafe {
                *count.as_ptr() = (*count.as_ptr()).wrapping_sub(1);
                *count.as_ptr() == 0
            };
        }
        // Release, then acquire for the last: every owner's use of the object happens before its destruction.
        let was_last = count.fetch_sub(1, Ordering::Release) == 1;
        if was_last {
            acquire(|ordering| count.load(ordering));
        }
        was_last
    }

    /// Whether the caller's reference is the only one of any kind, so that nothing else can change the count.
    ///
    /// # Safety
    /// The object is counted, and the caller owns a reference.
    #[inline(always)]
    pub(crate) unsafe fn is_only_reference(&self) -> bool {
        // SAFETY: the object is counted, and the caller's reference keeps its header.
        let header = unsafe { Header::of(self) };
        // Acquire, the count first: pairs with the release in `decrement`, so a past owner's weak reference is seen.
        header.count.load(Ordering::Acquire) == 1 && header.existing_side_table().is_none()
    }

    /// Takes a reference unless the object is dying or dead.
    ///
    /// # Safety
    /// The object is counted and its memory has not been freed. Unless `known` is `Atomic` or `Unknown`, it is
    /// confined to this thread.
    #[inline]
    pub(crate) unsafe fn increment_if_alive(&self, known: Counting) -> bool {
        // SAFETY: the object is counted, and its memory has not been freed.
        let count = unsafe { &Header::of(self).count };
        let next = |count: isize| (count > 0).then(|| count.checked_add(1).unwrap_or_else(|| std::process::abort()));
        if let Counting::Plain = known {
            return next(count.load(Ordering::Relaxed)).map(|new| count.store(new, Ordering::Relaxed)).is_some();
        }
        // Acquire: pairs with the release in `decrement`, as taking over from another owner requires.
        let is_alive = count.fetch_update(Ordering::Acquire, Ordering::Relaxed, next).is_ok();
        if is_alive && matches!(known, Counting::Unknown) && self.is_stored_with(Flags::COUNTS_BY_MESSAGE) {
            // SAFETY: the reference just counted becomes one that `release` will balance.
            unsafe {
                self.count_by_message(true);
                self.decrement(Counting::Atomic);
            }
        }
        is_alive
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use super::*;
    use crate::prelude::*;

    #[test]
    fn a_refused_retain_leaves_the_count_as_it_was() {
        let object = NSObject::new();
        let header = object.header().unwrap();
        header.mark_dying();
        assert!(catch_unwind(AssertUnwindSafe(|| object.clone())).is_err());
        assert_eq!(header.count.swap(1, Ordering::Relaxed), DYING);
    }
}
