//! Key-value coding and observing as messages to `NSObject`, and the methods that a class overrides to take part.

use std::ffi::c_void;

use super::caller::Caller;
use super::change::ObservingOptions;
use super::classic::NSKeyValueChange;
use super::coding::{decline, undefined_key};
use crate::error::{Error, ErrorKind, OrRaise};
use crate::foundation::{NSObject, NSString};
use crate::marshal::fail_with;
use crate::object::{AnyObject, Class, Id, ObjectType};
use crate::{objc_class, sel};

/// Key-value coding. The messages `valueForKey:`, `setValue:forKey:` and their `KeyPath` forms pass strings and numbers
/// as objects.
#[objc_class]
impl NSObject {
    #[objc_method(valueForKey:)]
    fn send_value_for_key(&self, key: &NSString) -> Option<Id<AnyObject>> {
        key.with_str(|key| Caller::RUST.value_for_key(self, key)).unwrap_or_else(fail_with)
    }

    #[objc_method(valueForKeyPath:)]
    fn send_value_for_key_path(&self, path: &NSString) -> Option<Id<AnyObject>> {
        path.with_str(|path| self.value_for_key(path)).unwrap_or_else(fail_with)
    }

    #[objc_method(setValue:forKey:)]
    fn send_set_value_for_key(&self, value: Option<&AnyObject>, key: &NSString) {
        key.with_str(|key| Caller::RUST.set_value_for_key(self, key, value)).or_raise();
    }

    #[objc_method(setValue:forKeyPath:)]
    fn send_set_value_for_key_path(&self, value: Option<&AnyObject>, path: &NSString) {
        path.with_str(|path| self.set_value_for_key(path, value.map(AnyObject::retain))).or_raise();
    }

    /// Asked for the value of a key that has no getter. This one declines, so the reader gets an error.
    ///
    /// # Panics
    /// With that error, if it is sent at any other time.
    #[objc_method]
    pub fn value_for_undefined_key(&self, key: &NSString) -> Option<Id<AnyObject>> {
        decline(self, sel!(valueForUndefinedKey:), || key.with_str(|key| undefined_key(self.isa(), key)));
        None
    }

    /// Given the value for a key that has no setter; the selector is `setValue:forUndefinedKey:`. This one declines.
    ///
    /// # Panics
    /// As [`value_for_undefined_key`](Self::value_for_undefined_key) does.
    #[objc_method(setValue:forUndefinedKey:)]
    pub fn set_value_for_undefined_key(&self, _value: Option<&AnyObject>, key: &NSString) {
        decline(self, sel!(setValue:forUndefinedKey:), || key.with_str(|key| undefined_key(self.isa(), key)));
    }

    /// Told that nil was given for a key whose setter cannot take it. This one declines.
    ///
    /// # Panics
    /// As [`value_for_undefined_key`](Self::value_for_undefined_key) does.
    #[objc_method]
    pub fn set_nil_value_for_key(&self, key: &NSString) {
        decline(self, sel!(setNilValueForKey:), || {
            Error::new(ErrorKind::TypeMismatch, format!("`{key}` cannot be nil"))
        });
    }
}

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
        key.with_str(|key| self.will_change_value_for_key(key));
    }

    #[objc_method(didChangeValueForKey:)]
    fn send_did_change(&self, key: &NSString) {
        key.with_str(|key| self.did_change_value_for_key(key));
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
