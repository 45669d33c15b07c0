//! On whose behalf a key is reached. It goes along with each access and is kept in each observation, so that no
//! callback inherits Objective-C's rights.

use std::ffi::c_void;

use crate::error::Error;
use crate::foundation::{NSKeyValueChange, NSString};
use crate::marshal::{Encode, TypeInfo, Value};
use crate::method::Signature;
use crate::object::AnyObject;
use crate::selector::Sel;

/// Safe Rust, or else Objective-C, which may call methods that have no Rust declaration and reach Objective-C ivars.
#[derive(Clone, Copy)]
pub struct Caller(Option<&'static dyn ObjcKeys>);

/// What keys need that only the C library knows.
pub trait ObjcKeys: Sync {
    /// The Objective-C ivar that stands in for a key's missing accessor.
    fn ivar<'a>(&self, object: &'a AnyObject, key: &str) -> Result<Option<Box<dyn KeyedIvar + 'a>>, Error>;

    /// What C would make of `value` as a `wanted`; the value itself if it has no rule for that.
    fn cast(&self, value: Value, wanted: &TypeInfo) -> Value;

    /// What a value of the type `found` means to C.
    fn boxed(&self, value: Value, found: &TypeInfo) -> Value;

    /// The value of a key whose built-in getter answers C otherwise than Rust.
    fn own_value(&self, object: &AnyObject, key: &str) -> Option<Value>;

    /// The members of an array or set as a list, or the entries of a dictionary as a map.
    fn contents(&self, object: &AnyObject) -> Option<Value>;

    /// Sends a getter or, with a value, a setter, whose struct travels in an object.
    ///
    /// # Safety
    /// The method has this signature.
    unsafe fn send_struct(
        &self,
        to: &AnyObject,
        accessor: (Sel, &Signature),
        new: Option<Value>,
    ) -> Result<Value, Error>;

    /// Sends a message as C does.
    ///
    /// # Safety
    /// The method takes a key and returns an object.
    unsafe fn send_key(&self, receiver: &AnyObject, selector: Sel, key: &NSString) -> Value;

    /// Sends `observeValueForKeyPath:ofObject:change:context:` as C does.
    fn notify(&self, observer: &AnyObject, notification: Notification<'_>);

    /// Throws the exception that stands for `error`.
    fn throw(&self, error: Error) -> !;
}

/// The arguments of `observeValueForKeyPath:ofObject:change:context:`.
pub type Notification<'a> = (&'a NSString, &'a AnyObject, &'a NSKeyValueChange, *mut c_void);

/// One ivar of one object.
pub trait KeyedIvar {
    /// The Rust type that stands for the ivar's.
    fn value_type(&self) -> &'static TypeInfo;
    /// Its value.
    fn read(&self) -> Value;
    /// Sets it, unless the value does not convert.
    fn write(&self, value: Value) -> Result<(), Error>;
}

impl Caller {
    pub(crate) const RUST: Self = Self(None);

    /// Objective-C, as a caller.
    ///
    /// # Safety
    /// The result is only used for what Objective-C asks, which answers for the methods reached and for its threads.
    pub const unsafe fn objective_c(keys: &'static dyn ObjcKeys) -> Self {
        Self(Some(keys))
    }

    pub(crate) fn objc_keys(self) -> Option<&'static dyn ObjcKeys> {
        self.0
    }

    pub(crate) fn is_rust(self) -> bool {
        self.0.is_none()
    }

    /// Whether this caller may use the object on several threads.
    pub(crate) fn may_share(self, object: &AnyObject) -> bool {
        if self.is_rust() { object.is_thread_safe() } else { object.crosses_threads() }
    }

    pub(crate) fn ivar<'a>(self, object: &'a AnyObject, key: &str) -> Result<Option<Box<dyn KeyedIvar + 'a>>, Error> {
        self.0.map_or(Ok(None), |keys| keys.ivar(object, key))
    }

    pub(crate) fn cast(self, value: Value, wanted: &TypeInfo) -> Value {
        let Some(keys) = self.0 else { return value };
        keys.cast(value, wanted)
    }

    /// The value as a `T`, by this caller's rules.
    pub fn convert<T: Encode + 'static>(self, value: Value) -> Result<T, Error> {
        self.cast(value, TypeInfo::of::<T>()).into_rust()
    }

    pub(crate) fn boxed(self, value: Value, found: &TypeInfo) -> Value {
        let Some(keys) = self.0 else { return value };
        keys.boxed(value, found)
    }

    /// For Objective-C, what is in the value, if it is one of Foundation's collections.
    pub(crate) fn contents(self, value: &Value) -> Option<Value> {
        self.0?.contents(value.as_object()?)
    }

    /// For Objective-C, the answer of an Objective-C override of one of `NSObject`'s methods, if there is one.
    ///
    /// # Safety
    /// In Objective-C the method takes a key and returns an object.
    pub(crate) unsafe fn ask_override(self, of: &AnyObject, selector: Sel, key: &str) -> Result<Option<Value>, Error> {
        let Some(keys) = self.0 else { return Ok(None) };
        let objc_method = of.lookup(selector)?.filter(|method| method.objc_types().is_some());
        // SAFETY: the Objective-C method takes a key and returns an object.
        Ok(objc_method.map(|_| unsafe { keys.send_key(of, selector, &NSString::from_str(key)) }))
    }

    /// Fails where there is nobody to give an error to.
    #[cold]
    pub(crate) fn raise(self, error: Error) -> ! {
        match self.0 {
            Some(keys) => keys.throw(error),
            None => error.raise(),
        }
    }
}
