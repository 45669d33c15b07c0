//! Where a class keeps a closure.
//!
//! A send reads a method cache without telling anyone, so whatever a cache points at can never be freed. For a closure
//! that is its slot: an implementation that stays, and runs the closure that it holds at the time. The call holds a
//! count of that closure, so the closure can be replaced and dropped while other threads are sending.

use std::sync::{Arc, OnceLock};

use arc_swap::ArcSwapOption;

use super::handle::{Closure, Code};
use super::implementation::{Kind, MethodTypes};
use super::{Frame, Implementation, ImplementationHandle, Interceptor};
use crate::error::Error;
use crate::object::{AnyObject, Class};
use crate::selector::Sel;
use crate::upcalls;

pub(crate) struct Slot {
    selector: Sel,
    pub(super) contents: ArcSwapOption<Contents>,
    /// The one closure that caches may hold directly, and that is therefore never dropped.
    shortcut: OnceLock<Arc<Closure>>,
}

pub(super) struct Contents {
    class: &'static Class,
    closure: Option<Arc<Closure>>,
    /// The slot has served a class that is now retired, to which a send may still be on its way.
    is_reused: bool,
}

impl Contents {
    #[inline(always)]
    fn is_for(&self, receiver: &AnyObject) -> bool {
        !self.is_reused || receiver.is_or_was_kind_of(self.class.without_generated())
    }

    /// It has the types of the slot.
    #[inline(always)]
    pub(super) fn code_for(&self, receiver: &AnyObject) -> Option<&Implementation> {
        self.closure.as_deref().filter(|_| self.is_for(receiver)).map(|closure| &closure.implementation)
    }
}

impl Slot {
    /// An empty slot for code with the types of `model`, as the implementation that stands for it.
    pub(crate) fn allocate(selector: Sel, model: &ImplementationHandle) -> &'static Implementation {
        let slot =
            Box::into_raw(Box::new(Self { selector, contents: ArcSwapOption::empty(), shortcut: OnceLock::new() }));
        // SAFETY: the body is a slot, which is never freed.
        let mut implementation = unsafe { Implementation::intercepting(model.types(), Kind::Slot, slot.cast()) };
        if let Code::Counted(closure) = &model.0 {
            let entries = closure.slot_entries.unwrap_or((implementation.entry, implementation.cached_entry));
            (implementation.entry, implementation.cached_entry) = entries;
        }
        Box::leak(Box::new(implementation))
    }

    /// The closure that the caches may call without going through the slot. Each slot gives up only one, and only one
    /// with nothing to drop, so that replacing a method again and again takes no more memory.
    pub(super) fn shortcut(&'static self) -> Option<&'static Implementation> {
        let closure = self.closure().filter(|closure| closure.may_stay)?;
        let cached = self.shortcut.get_or_init(|| Arc::clone(&closure));
        Arc::ptr_eq(cached, &closure).then_some(&cached.implementation)
    }

    fn closure(&self) -> Option<Arc<Closure>> {
        self.contents.load().as_ref()?.closure.clone()
    }
}

impl Implementation {
    /// The code itself: what a slot holds, or else this. The caller holds the runtime lock, under which a slot that is
    /// in a table is not empty.
    pub(crate) fn handle(&'static self) -> ImplementationHandle {
        ImplementationHandle(self.slot().and_then(Slot::closure).map_or(Code::Static(self), Code::Counted))
    }

    /// Puts a closure, or nothing, in the slot that this stands for. Returns what that held, for the caller to drop
    /// outside the runtime lock.
    ///
    /// # Panics
    /// If the closure does not have the slot's types.
    pub(crate) fn fill_slot(&self, class: &'static Class, code: Option<ImplementationHandle>) -> impl Send + use<> {
        let identity = |code: &Implementation| MethodTypes::identity(code.types());
        assert!(code.as_deref().is_none_or(|code| identity(code) == identity(self)), "a slot has one set of types");
        let closure = code.and_then(|code| if let Code::Counted(closure) = code.0 { Some(closure) } else { None });
        self.slot().map(|slot| {
            let is_reused = slot.contents.load().as_ref().is_some_and(|old| old.is_reused || old.class != class);
            slot.contents.swap(Some(Arc::new(Contents { class, closure, is_reused })))
        })
    }
}

impl Interceptor for Slot {
    fn intercept(&self, receiver: &AnyObject, frame: &mut dyn Frame) -> Result<(), Error> {
        let contents = self.contents.load();
        let contents = contents.as_deref().filter(|contents| contents.is_for(receiver));
        if let Some(code) = contents.and_then(|contents| contents.code_for(receiver)) {
            return frame.call(code, receiver, self.selector);
        }
        upcalls::deliver_again(frame, receiver, contents.map(|contents| contents.class), self.selector)
    }
}
