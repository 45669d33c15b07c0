//! A list that is walked outside its lock: a snapshot is one count, and a change copies only if one is in use.

use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

/// A member's id, and the member unless it has left. Ids ascend.
pub(crate) type Place<T> = (u64, Option<Arc<T>>);

pub(crate) struct CowList<T: ?Sized> {
    places: Snapshot<T>,
    members: usize,
}

/// A list's places at one moment, oldest first.
pub(crate) enum Snapshot<T: ?Sized> {
    Confined(Rc<Vec<Place<T>>>),
    Shared(Arc<Vec<Place<T>>>),
}

impl<T: ?Sized> Snapshot<T> {
    fn make_mut(&mut self) -> &mut Vec<Place<T>> {
        match self {
            Self::Confined(places) => Rc::make_mut(places),
            Self::Shared(places) => Arc::make_mut(places),
        }
    }
}

impl<T: ?Sized> Deref for Snapshot<T> {
    type Target = [Place<T>];

    #[inline(always)]
    fn deref(&self) -> &[Place<T>] {
        match self {
            Self::Confined(places) => places,
            Self::Shared(places) => places,
        }
    }
}

impl<T: ?Sized> CowList<T> {
    /// Only a shared list counts its snapshots atomically.
    pub(crate) fn new(is_shared: bool) -> Self {
        let places = if is_shared { Snapshot::Shared(Arc::default()) } else { Snapshot::Confined(Rc::default()) };
        Self { places, members: 0 }
    }

    /// Returns the id that removes the member, once.
    pub(crate) fn add(&mut self, member: Arc<T>) -> u64 {
        let places = self.places.make_mut();
        let id = places.last().map_or(0, |(id, _)| id + 1);
        places.push((id, Some(member)));
        self.members += 1;
        id
    }

    /// Returns the member, for the caller to drop outside its lock.
    #[must_use]
    pub(crate) fn remove(&mut self, id: u64) -> Option<Arc<T>> {
        let places = self.places.make_mut();
        let index = places.binary_search_by_key(&id, |(id, _)| *id).ok()?;
        let member = places[index].1.take()?;
        self.members -= 1;
        // Closing the gaps only now and then keeps removal cheap in any order.
        if self.members * 2 < places.len() {
            places.retain(|(_, member)| member.is_some());
            places.shrink_to(self.members * 2);
        }
        Some(member)
    }

    pub(crate) fn only_member(&self) -> Option<&T> {
        self.places.iter().take_while(|_| self.members == 1).find_map(|(_, member)| member.as_deref())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.members == 0
    }

    #[inline(always)]
    pub(crate) fn snapshot(&self) -> Snapshot<T> {
        match &self.places {
            Snapshot::Confined(places) => Snapshot::Confined(Rc::clone(places)),
            Snapshot::Shared(places) => Snapshot::Shared(Arc::clone(places)),
        }
    }
}
