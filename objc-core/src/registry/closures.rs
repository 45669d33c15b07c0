//! The slots in which each class keeps its closures.

use super::Runtime;
use crate::hash::HashMap;
use crate::method::{Implementation, ImplementationHandle, Slot};
use crate::object::Class;
use crate::selector::Sel;

/// A send may still be on its way to a retired class's slot, so that is only used again for the same purpose.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum SlotUse {
    Body,
    ClassHooks,
    ObjectHooks,
    Finalizer,
}

/// What a slot is for, and the types that it takes.
pub(super) type SlotKey = (Sel, SlotUse, [usize; 4]);

#[derive(Default)]
struct Slots(HashMap<SlotKey, &'static Implementation>);

impl Runtime {
    /// What the class's tables hold to run `code`: the code itself if it is never freed, and otherwise a slot that has
    /// it.
    pub(crate) fn place(
        &mut self,
        class: &'static Class,
        selector: Sel,
        purpose: SlotUse,
        code: ImplementationHandle,
    ) -> &'static Implementation {
        if let Some(implementation) = code.as_static() {
            return implementation;
        }
        let key = (selector, purpose, code.types().identity());
        let own = self.tables(class).attachment::<Slots>().0.get(&key).copied();
        let slot = own.or_else(|| self.spare_slot(class, &key)).unwrap_or_else(|| Slot::allocate(selector, &code));
        self.tables(class).attachment::<Slots>().0.insert(key, slot);
        self.discard(slot.fill_slot(class, Some(code)));
        slot
    }

    /// Only a class that was built after the slot was freed may have it. An older one may be an ancestor of the
    /// receiver of a send that is on its way there, which would then skip the receiver's override.
    fn spare_slot(&mut self, class: &Class, key: &SlotKey) -> Option<&'static Implementation> {
        let built = self.tables(class).retired_when_built;
        self.spares.slots.get_mut(key)?.pop_front_if(|(freed, _)| *freed < built).map(|(_, slot)| slot)
    }

    /// Drops the closures of a class that is being retired, and frees their slots for other classes.
    pub(super) fn release_slots(&mut self, class: &'static Class) {
        let slots = self.tables(class).existing_attachment::<Slots>().map(std::mem::take).unwrap_or_default();
        for (key, slot) in slots.0 {
            self.discard(slot.fill_slot(class, None));
            let freed = self.spares.retired();
            self.spares.slots.entry(key).or_default().push_back((freed, slot));
        }
    }
}
