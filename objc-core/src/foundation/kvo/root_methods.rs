//! Key-value observing as messages to `NSObject`, and the methods that a class overrides to take part.

use std::ffi::c_void;

use super::{NSKeyValueChange, ObservingOptions};
use crate::error::OrRaise;
use crate::foundation::{Caller, NSObject, NSString};
use crate::objc_class;
use crate::object::{AnyObject, Class};

/// Key-value observing.
#[objc_class]
impl NSObject {
    #[objc_method(addObserver:forKeyPath:options:context:)]
    fn send_add_observer(
        &self,
        observer: &AnyObject,
        path: &NSString,
        options: ObservingOptions,
        context: *mut c_void,
    ) {
        path.with_str(|path| self.add_observer(observer, path, options, context)).or_raise();
    }

    #[objc_method(removeObserver:forKeyPath:)]
    fn send_remove_observer(&self, observer: &AnyObject, path: &NSString) {
        path.with_str(|path| self.remove_observer(observer, path, None)).or_raise();
    }

    #[objc_method(removeObserver:forKeyPath:context:)]
    fn send_remove_observer_with_context(&self, observer: &AnyObject, path: &NSString, context: *mut c_void) {
        path.with_str(|path| self.remove_observer(observer, path, Some(context))).or_raise();
    }

    #[objc_method(willChangeValueForKey:)]
    fn send_will_change(&self, key: &NSString) {
        key.with_str(|key| self.begin_manual_change(key));
    }

    #[objc_method(didChangeValueForKey:)]
    fn send_did_change(&self, key: &NSString) {
        key.with_str(|key| self.end_manual_change(key));
    }

    /// What an observer given to [`add_observer`](AnyObject::add_observer) overrides; the selector is
    /// `observeValueForKeyPath:ofObject:change:context:`.
    ///
    /// # Panics
    /// This one always does.
    #[objc_method(observeValueForKeyPath:ofObject:change:context:)]
    pub fn observe_value_for_key_path(
        &self,
        path: &NSString,
        object: &AnyObject,
        _change: &NSKeyValueChange,
        _context: *mut c_void,
    ) {
        let (observer, object) = (self.isa().describe_instance(), object.isa().describe_instance());
        panic!(
            "{observer} was told that `{path}` of {object} changed, but does not handle it in \
             `observeValueForKeyPath:ofObject:change:context:`"
        )
    }

    /// Whether the key's setters notify by themselves. This one asks the class method
    /// `automaticallyNotifiesObserversOf<Key>`, and without one says yes.
    #[objc_method]
    pub fn automatically_notifies_observers_for_key(#[objc_receiver] class: &'static Class, key: &NSString) -> bool {
        key.with_str(|key| Caller::RUST.usually_notifies(class, key)).or_raise()
    }

    /// The key paths whose changes are also changes of the key. This one asks the class method
    /// `keyPathsForValuesAffecting<Key>`, which a property's `depends_on` writes.
    #[objc_method]
    pub fn key_paths_for_values_affecting_value_for_key(
        #[objc_receiver] class: &'static Class,
        key: &NSString,
    ) -> Vec<String> {
        key.with_str(|key| Caller::RUST.usual_paths_affecting(class, key)).or_raise()
    }
}
