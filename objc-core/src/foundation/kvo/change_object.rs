//! A change as an object, for an observer that is sent a message.

use super::change::{Change, ObservingOptions, Phase};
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
}

/// `NSKeyValueChangeSetting`. The other kinds are about collections.
const SETTING: usize = 1;

#[objc_class]
impl NSKeyValueChange {
    pub(super) fn of(change: &Change<Value>, options: ObservingOptions) -> Id<Self> {
        let Change { old, new, phase } = change;
        let wanted = |option, absent_in| options.contains(option) && *phase != absent_in;
        Id::new(NSKeyValueChangeIvars {
            old: wanted(ObservingOptions::OLD, Phase::Initial).then(|| old.clone()),
            new: wanted(ObservingOptions::NEW, Phase::Prior).then(|| new.clone()),
            phase: *phase,
        })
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
            "kind" => Some(SETTING.into()),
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
