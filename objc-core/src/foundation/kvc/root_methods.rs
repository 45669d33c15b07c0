//! Key-value coding as messages to `NSObject`, and the methods that a class overrides to take part.

use super::caller::Caller;
use super::coding::decline;
use super::known_keys::undefined_key;
use crate::error::{Error, ErrorKind, OrRaise};
use crate::foundation::{NSObject, NSString};
use crate::marshal::fail_with;
use crate::object::{AnyObject, Id, ObjectType};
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
