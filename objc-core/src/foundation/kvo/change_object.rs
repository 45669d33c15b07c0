//! A change as an object, for an observer that is sent a message.

use super::change::{Change, ObservingOptions, Phase};
use super::members_change::MembersChange;
use crate::foundation::NSString;
use crate::marshal::Value;
use crate::objc_class;
use crate::object::{AnyObject, Id};

/// What `observeValueForKeyPath:ofObject:change:context:` is told. It stands in for Foundation's change dictionary.
#[objc_class]
#[derive(Debug)]
pub struct NSKeyValueChange {
    old: Option<Value>,
    new: Option<Value>,
    phase: Phase,
    members: Option<MembersChange<Value>>,
}

#[objc_class]
impl NSKeyValueChange {
    pub(super) fn of(change: &Change<Value>, options: ObservingOptions) -> Id<Self> {
        let Change { old, new, phase } = change;
        let wanted = |option, absent_in| options.contains(option) && *phase != absent_in;
        Id::new(NSKeyValueChangeIvars {
            old: wanted(ObservingOptions::OLD, Phase::Initial).then(|| old.clone()),
            new: wanted(ObservingOptions::NEW, Phase::Prior).then(|| new.clone()),
            phase: *phase,
            members: None,
        })
    }

    pub(super) fn of_members(change: MembersChange<Value>, options: ObservingOptions) -> Id<Self> {
        let [old, new] = change.old_and_new();
        let wanted = |option, members: &[Value]| {
            (options.contains(option) && !members.is_empty()).then(|| members.to_vec().into())
        };
        let (old, new) = (wanted(ObservingOptions::OLD, old), wanted(ObservingOptions::NEW, new));
        Id::new(NSKeyValueChangeIvars { old, new, phase: Phase::Changed, members: Some(change) })
    }

    /// What happened to a list that was changed in place. The old and new values are then only the members that went
    /// and came. A move arrives as a removal and then an insertion.
    pub fn members(&self) -> Option<&MembersChange<Value>> {
        self.members.as_ref()
    }

    /// `NSKeyValueChangeSetting` and its kin.
    fn kind(&self) -> usize {
        match self.members {
            Some(MembersChange::Inserted { .. }) => 2,
            Some(MembersChange::Removed { .. }) => 3,
            Some(MembersChange::Replaced { .. }) => 4,
            _ => 1,
        }
    }

    /// The change in a Foundation's dictionary.
    pub(crate) fn of_entries(
        [old, new]: [Option<Value>; 2],
        is_prior: bool,
        members: Option<MembersChange<Value>>,
    ) -> Id<Self> {
        let phase = if is_prior { Phase::Prior } else { Phase::Changed };
        Id::new(NSKeyValueChangeIvars { old, new, phase, members })
    }

    /// The value before the change, if it was asked for and this is not the initial notification.
    pub fn old_value(&self) -> Option<&Value> {
        self.old.as_ref()
    }

    /// The value after the change, if it was asked for and this is not a prior notification.
    pub fn new_value(&self) -> Option<&Value> {
        self.new.as_ref()
    }

    /// Why the observer is being told.
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// The entry `kind`, `old`, `new` or `notificationIsPrior` of the dictionary. A value that is nil, or is not an
    /// object, string or number, is left out.
    #[objc_method]
    pub fn object_for_key(&self, key: &NSString) -> Option<Id<AnyObject>> {
        let value = key.with_str(|key| match key {
            "kind" => Some(self.kind().into()),
            "old" => self.old.clone(),
            "new" => self.new.clone(),
            "notificationIsPrior" => (self.phase == Phase::Prior).then_some(true.into()),
            _ => None,
        });
        value?.convert()
    }

    #[objc_method]
    fn object_for_keyed_subscript(&self, key: &NSString) -> Option<Id<AnyObject>> {
        self.object_for_key(key)
    }
}
