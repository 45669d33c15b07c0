//! A list that is walked outside its lock: a snapshot is one count, and a change copies only if one is in use.

use std::sync::Arc;

/// A member's ticket, and the member unless it has left. Tickets ascend.
pub(crate) type Place<T> = (u64, Option<Arc<T>>);

pub(crate) struct Roster<T: ?Sized> {
    places: Arc<Vec<Place<T>>>,
    members: usize,
}

impl<T: ?Sized> Default for Roster<T> {
    fn default() -> Self {
        Self { places: Arc::default(), members: 0 }
    }
}

impl<T: ?Sized> Roster<T> {
    /// Returns the ticket that removes the member, once.
    pub(crate) fn add(&mut self, member: Arc<T>) -> u64 {
        let places = Arc::make_mut(&mut self.places);
        let ticket = places.last().map_or(0, |(ticket, _)| ticket + 1);
        places.push((ticket, Some(member)));
        self.members += 1;
        ticket
    }

    /// Returns the member, for the caller to drop outside its lock.
    #[must_use]
    pub(crate) fn remove(&mut self, ticket: u64) -> Option<Arc<T>> {
        let places = Arc::make_mut(&mut self.places);
        let index = places.binary_search_by_key(&ticket, |(ticket, _)| *ticket).ok()?;
        let member = places[index].1.take()?;
        self.members -= 1;
        // Closing the gaps only now and then keeps removal cheap in any order.
        if self.members * 2 < places.len() {
            places.retain(|(_, member)| member.is_some());
            places.shrink_to(self.members * 2);
        }
        Some(member)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.members == 0
    }

    #[inline]
    pub(crate) fn snapshot(&self) -> Arc<Vec<Place<T>>> {
        Arc::clone(&self.places)
    }
}
