//! What Objective-C adds to `objc-core`'s keys: its own sends and exceptions, and C's conversions between numbers.

use objc_core::__abi::{Caller, KeyedIvar, Notification, ObjcKeys, type_info};
use objc_core::prelude::*;
use objc_core::{Error, ErrorKind, Imp, Signature, TypeInfo, Value};

use super::exception::{NSException, throw_error, throw_invalid_argument, throw_named};
use super::string::constant;
use super::{keyed_ivars, keyed_structs};
use crate::bridge::{contents, dictionary_of, object_for, takes_dictionary, value_for};
use crate::c::{CSel, Object};
use crate::send::{imp_for, send};

constant! {
    pub(super) NSUndefinedKeyException = c"NSUnknownKeyException";
}

// SAFETY: only the functions that C calls in place of Rust's methods use it.
pub(super) const OBJECTIVE_C: Caller = unsafe { Caller::objective_c(&Keys) };

struct Keys;

impl ObjcKeys for Keys {
    fn ivar<'a>(&self, object: &'a AnyObject, key: &str) -> Result<Option<Box<dyn KeyedIvar + 'a>>, Error> {
        keyed_ivars::find(object, key)
    }

    fn cast(&self, value: Value, wanted: &TypeInfo) -> Value {
        if let Some(scalar) = Scalar::of(wanted) {
            return value.clone().into_rust().map_or(value, |number: Id<NSNumber>| (scalar.cast)(&number));
        }
        match value {
            Value::Nil if wanted.is::<Vec<String>>() => Value::List(Vec::new()),
            Value::List(_) | Value::Map(_) | Value::Record(_) if wanted.is_object() => object_for(value).into(),
            Value::Object(ref object) if !(wanted.is_object() || wanted.is::<Value>() || is_string(object)) => {
                self.cast_object(&value, object, wanted).unwrap_or(value)
            }
            other => other,
        }
    }

    /// `BOOL` is an `unsigned char`.
    fn boxed(&self, value: Value, found: &TypeInfo) -> Value {
        match value {
            Value::Int(flag @ (0 | 1)) if found.is::<u8>() => Value::Bool(flag == 1),
            Value::Record(_) => keyed_structs::wrap_rust(&value, found).unwrap_or(value),
            other => other,
        }
    }

    fn own_value(&self, object: &AnyObject, key: &str) -> Option<Value> {
        let is_error = || object.is_kind_of(NSError::class());
        // SAFETY: both getters take nothing and return an object.
        let read: fn(&AnyObject) -> Object = unsafe {
            match key {
                "userInfo" if is_error() || object.is_kind_of(NSException::class()) => |this| send!(this, "userInfo"),
                "localizedDescription" if is_error() => |this| send!(this, "localizedDescription"),
                _ => return None,
            }
        };
        Some(autoreleasepool(|| value_of(read(object))))
    }

    fn contents(&self, object: &AnyObject) -> Option<Value> {
        autoreleasepool(|| contents(object))
    }

    unsafe fn send_struct(
        &self,
        to: &AnyObject,
        accessor: (Sel, &Signature),
        new: Option<Value>,
    ) -> Result<Value, Error> {
        // SAFETY: the method has this signature.
        unsafe { keyed_structs::send(to, accessor, new) }
    }

    unsafe fn send_key(&self, receiver: &AnyObject, selector: Sel, key: &NSString) -> Value {
        type Getter = unsafe extern "C-unwind" fn(&AnyObject, CSel, &NSString) -> Object;
        // SAFETY: the method takes a key and returns an object.
        autoreleasepool(|| unsafe {
            let getter = std::mem::transmute::<Imp, Getter>(imp_for(receiver, selector.into()));
            value_of(getter(receiver, selector.into(), key))
        })
    }

    fn notify(&self, observer: &AnyObject, (path, object, change, context): Notification<'_>) {
        // SAFETY: that method takes a path, an object, a change and a context, and returns nothing.
        autoreleasepool(|| unsafe {
            let dictionary = takes_dictionary(observer).then(|| dictionary_of(change)).flatten();
            let change: &AnyObject = dictionary.as_deref().unwrap_or(change);
            send!(observer, "observeValueForKeyPath:ofObject:change:context:", path, object, change, context)
        })
    }

    fn throw(&self, error: Error) -> ! {
        throw_key_error(error)
    }
}

impl Keys {
    /// An `NSValue` or a collection, as a Rust type that is no object. A list's members keep what suits their type.
    fn cast_object(&self, value: &Value, object: &AnyObject, wanted: &TypeInfo) -> Option<Value> {
        keyed_structs::unwrap_rust(value, wanted).or_else(|| match (self.contents(object)?, wanted.member_type()) {
            (Value::List(members), Some(of)) => Some(members.into_iter().map(|own| self.cast(own, of)).collect()),
            // SAFETY: the object outlives the call.
            _ => Some(autoreleasepool(|| value_for(unsafe { object.as_ptr().as_ref() }))),
        })
    }
}

fn is_string(object: &AnyObject) -> bool {
    object.downcast_ref::<NSString>().is_some()
}

/// An object that is being deallocated reads as nil.
pub(super) fn value_of(object: Option<&AnyObject>) -> Value {
    Value::new(object.filter(|object| object.retain_count() != Some(0)).map(AnyObject::retain))
}

pub(super) fn throw_key_error(error: Error) -> ! {
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::InvalidName => throw_named(NSUndefinedKeyException, &error.to_string()),
        _ => throw_error(&error),
    }
}

/// The key or key path that C passed.
pub(super) fn key_text(key: Object) -> String {
    match key.map(|key| key.downcast_ref::<NSString>().ok_or(key.class())) {
        Some(Ok(key)) => key.to_string(),
        Some(Err(class)) => throw_invalid_argument(&format!("a key must be a string, not an instance of {class}")),
        None => throw_invalid_argument("a key must be a string, not nil"),
    }
}

/// A type that travels as an `NSNumber`.
pub(super) struct Scalar {
    pub(super) info: &'static TypeInfo,
    cast: fn(&NSNumber) -> Value,
    /// These two take the address of a value of the type.
    pub(super) load: unsafe fn(*const u8) -> Value,
    pub(super) store: unsafe fn(*mut u8, Value) -> Result<(), Error>,
}

impl Scalar {
    pub(super) fn of(wanted: &TypeInfo) -> Option<Self> {
        macro_rules! scalars {
            ($($as:ident: $($type:ty)*;)*) => {$($(
                if wanted.is::<$type>() {
                    return Some(Self {
                        info: type_info::<$type>(),
                        cast: |number| Value::from(number.$as() as $type),
                        // SAFETY: `place` holds a number of this type.
                        load: |place| unsafe { place.cast::<$type>().read() }.into(),
                        // SAFETY: `place` has room for a number of this type.
                        store: |place, value| value.into_rust().map(|value| unsafe { place.cast::<$type>().write(value) }),
                    });
                }
            )*)*};
        }
        scalars! {
            as_bool: bool;
            as_i64: i8 i16 i32 i64 isize u8 u16 u32;
            as_u64: u64 usize;
            as_f64: f32 f64;
        }
        None
    }
}
