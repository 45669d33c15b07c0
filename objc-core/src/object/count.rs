//! The header in front of a heap object, and its reference count.

use super::{AnyObject, Flags, Side};
use crate::sync::{AtomicIsize, AtomicPtr, Ordering, fence};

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
pub(super) struct Header {
    pub(super) side: AtomicPtr<Side>,
    /// Positive while the object lives.
    count: AtomicIsize,
}

/// The count of a dying object: so far below zero that C's retains and releases never bring it back.
const DYING: isize = isize::MIN / 2;

impl Header {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { side: AtomicPtr::default(), count: AtomicIsize::new(1) }
    }

    /// # Safety
    /// The object is counted, and its memory lasts for `'a`.
    #[inline(always)]
    pub(super) unsafe fn of<'a>(object: &AnyObject) -> &'a Self {
        // SAFETY: the caller's promise; the header ends where the object starts.
        unsafe { &*object.memory().cast::<Self>().sub(1) }
    }

    #[inline(always)]
    pub(super) fn mark_dying(&self) {
        // Relaxed: a racing upgrade refuses zero and this alike.
        self.count.store(DYING, Ordering::Relaxed);
    }
}

impl AnyObject {
    /// Resolves `Unknown`; `None` if the object has no count.
    #[inline(always)]
    pub(super) fn counting(&self, known: Counting) -> Option<Counting> {
        let Counting::Unknown = known else { return Some(known) };
        let class = self.stored_isa().filter(|class| !class.has(Flags::UNCOUNTED))?;
        Some(if class.is_thread_safe() { Counting::Atomic } else { Counting::Plain })
    }

    #[inline]
    pub(super) fn header(&self) -> Option<&Header> {
        // SAFETY: it is counted, and borrowed.
        self.counting(Counting::Unknown).map(|_| unsafe { Header::of(self) })
    }

    /// How many owners the object has, or `None` for a class, tagged pointer or static object, which never dies.
    pub fn retain_count(&self) -> Option<usize> {
        self.header().map(|header| header.count.load(Ordering::Relaxed).try_into().unwrap_or(0))
    }

    pub(crate) fn is_dying(&self) -> bool {
        self.retain_count() == Some(0)
    }

    /// # Safety
    /// `known` is true of this object.
    #[inline(always)]
    #[track_caller]
    pub(super) unsafe fn increment(&self, known: Counting) {
        let Some(counting) = self.counting(known) else { return };
        // SAFETY: it is counted, and borrowed.
        let count = unsafe { &Header::of(self).count };
        let old = match counting {
            // SAFETY: no other thread can reach a confined object.
            Counting::Plain => unsafe { count.as_ptr().replace((*count.as_ptr()).wrapping_add(1)) },
            // Relaxed: the reference that we hold already orders our view of the object.
            _ => count.fetch_add(1, Ordering::Relaxed),
        };
        if old < 0 {
            self.refuse_retain();
        }
    }

    #[cold]
    #[track_caller]
    fn refuse_retain(&self) -> ! {
        if self.header().is_some_and(|header| header.count.load(Ordering::Relaxed) < DYING) {
            // The count overflowed, and other threads may go on using it.
            std::process::abort();
        }
        panic!("cannot retain an instance of {} that is being deallocated", self.class())
    }

    /// Gives up one reference, and says whether it was the last.
    ///
    /// # Safety
    /// The caller owns a reference, and `known` is true of this object.
    #[inline(always)]
    pub(super) unsafe fn decrement(&self, known: Counting) -> bool {
        let Some(counting) = self.counting(known) else { return false };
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
            fence(Ordering::Acquire);
        }
        was_last
    }

    /// Takes a reference unless the object is dying or dead.
    ///
    /// # Safety
    /// The object is counted and its memory has not been freed. Unless `known` is `Atomic` or `Unknown`, it is
    /// confined to this thread.
    #[inline]
    pub(crate) unsafe fn increment_if_alive(&self, known: Counting) -> bool {
        // SAFETY: the caller's promise.
        let count = unsafe { &Header::of(self).count };
        let next = |count: isize| (count > 0).then(|| count.checked_add(1).unwrap_or_else(|| std::process::abort()));
        if let Counting::Plain = known {
            return next(count.load(Ordering::Relaxed)).map(|new| count.store(new, Ordering::Relaxed)).is_some();
        }
        // Acquire: pairs with the release in `decrement`, as taking over from another owner requires.
        count.fetch_update(Ordering::Acquire, Ordering::Relaxed, next).is_ok()
    }
}
