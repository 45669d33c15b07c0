//! Telling observers of a change that no setter makes.

use std::cell::OnceCell;

use super::members_change::{Edit, MembersChange};
use super::policy::notifies_automatically;
use crate::error::{Error, OrRaise};
use crate::foundation::kvc::coding::cannot;
use crate::foundation::kvc::known_keys::require_key;
use crate::foundation::{Caller, external};
use crate::marshal::Value;
use crate::object::{AnyObject, Id};

impl AnyObject {
    /// Tells the key's observers about whatever `change` does: for a change that no setter makes, or a key whose
    /// class has turned automatic notifications off. If `change` panics, they hear nothing more of it.
    /// Changes to the key inside it count as this one.
    ///
    /// ```
    /// # use objc_core::prelude::*;
    /// # use std::cell::RefCell;
    /// #[objc_class]
    /// #[derive(Default)]
    /// struct Queue {
    ///     #[objc_property(readonly)]
    ///     jobs: RefCell<Vec<u32>>,
    /// }
    ///
    /// let (queue, (sender, heard)) = (Queue::new(), std::sync::mpsc::channel());
    /// let _guard = queue.observe(Queue::JOBS, move |change| sender.send(change.new.clone()).unwrap())?;
    /// queue.change_value_for_key(Queue::JOBS, || queue.jobs.borrow_mut().push(7));
    /// assert_eq!(heard.try_recv(), Ok(vec![7]));
    /// # Ok::<(), objc_core::Error>(())
    /// ```
    ///
    /// # Panics
    /// If the object has no such key.
    #[track_caller]
    pub fn change_value_for_key<R>(&self, key: impl AsRef<str>, change: impl FnOnce() -> R) -> R {
        self.change_known_key(self.known(key.as_ref()), change)
    }

    /// The first half of [`change_value_for_key`](Self::change_value_for_key), which
    /// [`did_change_value_for_key`](Self::did_change_value_for_key) on the same thread completes. A panic may come
    /// between the two, so other changes to the key do not wait for the second: each is a notification of its own.
    ///
    /// # Panics
    /// If the object has no such key.
    #[track_caller]
    pub fn will_change_value_for_key(&self, key: impl AsRef<str>) {
        self.begin_manual_change(self.known(key.as_ref()));
    }

    /// The second half of [`change_value_for_key`](Self::change_value_for_key). Without the first it tells nobody.
    ///
    /// # Panics
    /// If the object has no such key.
    #[track_caller]
    pub fn did_change_value_for_key(&self, key: impl AsRef<str>) {
        self.end_manual_change(self.known(key.as_ref()));
    }

    #[track_caller]
    fn known<'a>(&self, key: &'a str) -> &'a str {
        require_key(self, key).map_err(cannot("announce a change to", self, key)).or_raise();
        key
    }

    pub(crate) fn change_known_key<R>(&self, key: &str, change: impl FnOnce() -> R) -> R {
        let _external = external::announce(self, key);
        let Some(observed) = self.observed_key(key) else { return change() };
        let mut open = observed.change(self);
        open.begin(|subscriber| subscriber.will_change(self, None));
        let result = change();
        open.finish();
        result
    }

    /// The same for a list that is changed in place. `change` is told whether anyone listens, and if so says what it
    /// has done.
    pub(crate) fn change_members<R>(
        &self,
        key: &str,
        change: impl FnOnce(bool) -> Result<(R, Option<MembersChange<Value>>), Error>,
    ) -> Result<R, Error> {
        let _external = external::announce(self, key);
        let Some(observed) = self.observed_key(key) else { return change(false).map(|(result, _)| result) };
        let edit = Edit { list: &observed.stop, change: OnceCell::new() };
        let mut open = observed.change(self);
        open.edit = Some(&edit);
        open.begin(|subscriber| subscriber.will_change(self, Some(&edit)));
        let (result, made) = change(true)?;
        made.map(|made| edit.change.set(made));
        open.finish();
        Ok(result)
    }

    pub(super) fn begin_manual_change(&self, key: &str) {
        external::will_change(self, key);
        let Some(observed) = self.observed_key(key) else { return };
        for subscriber in observed.subscribers().iter().flat_map(|(_, subscriber)| subscriber) {
            subscriber.will_change_manually(self, &observed.stop);
        }
    }

    pub(super) fn end_manual_change(&self, key: &str) {
        external::did_change(self, key);
        let Some(observed) = self.observed_key(key) else { return };
        let mut open = observed.change(self);
        open.begin(|subscriber| subscriber.resume_change(&observed.stop));
        open.finish();
    }

    pub(crate) fn has_observers_of(&self, key: &str) -> bool {
        self.observed_key(key).is_some()
    }
}

/// Calls `set` with the index of each object, until it fails. Every observer is told afterwards, and so only once if it
/// watches several.
pub(crate) fn change_together(
    objects: &[Id<AnyObject>],
    key: &str,
    mut set: impl FnMut(usize) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut observed = Vec::new();
    for (index, object) in objects.iter().enumerate() {
        if let Some(own) = object.observed_key(key)
            && notifies_automatically(Caller::RUST, object, key)?
        {
            observed.push((index, own));
        }
    }
    let mut open = Vec::new();
    for (index, own) in &observed {
        let mut change = own.change(&objects[*index]);
        change.begin(|subscriber| subscriber.will_change(&objects[*index], None));
        open.push((*index, change));
    }
    // An observer is told as its last open change ends. So those that were not made end first, also in a panic.
    open.reverse();
    let mut made = 0;
    let outcome = (0..objects.len()).try_for_each(|index| {
        set(index)?;
        if let Some((_, change)) = open.iter_mut().rev().nth(made).filter(|(own, _)| *own == index) {
            change.mark_changed();
            made += 1;
        }
        Ok(())
    });
    open.drain(..open.len() - made);
    open.iter_mut().rev().for_each(|(_, change)| change.finish());
    outcome
}
