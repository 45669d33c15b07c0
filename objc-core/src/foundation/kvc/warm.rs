//! Getting and setting a single key whose accessor the class remembers: a few probes of its cache, and a call.

use crate::error::Error;
use crate::marshal::{Encode, TypeInfo, Value};
use crate::method::{Frame, Implementation, ValueCall, Values};
use crate::object::{AnyObject, Class};
use crate::registry::{AccessorKind, Query};
use crate::selector::Sel;

/// A safe method that gets a key, or sets one that has no validator.
#[derive(Clone, Copy)]
pub(super) struct WarmAccessor {
    selector: Sel,
    method: &'static Implementation,
}

impl WarmAccessor {
    #[inline(always)]
    pub(super) fn getter(object: &AnyObject, key: &str) -> Option<Self> {
        let key = Sel::lookup(key)?;
        Self::cached(object.isa(), key, AccessorKind::Getter)
    }

    #[inline(always)]
    pub(super) fn setter(object: &AnyObject, key: &str) -> Option<Self> {
        let (key, class) = (Sel::lookup(key)?, object.isa());
        let has_validator = class.cached_accessor(key, AccessorKind::Validator)?.is_some();
        Self::cached(class, key, AccessorKind::Setter).filter(|_| !has_validator)
    }

    #[inline(always)]
    fn cached(class: &Class, key: Sel, kind: AccessorKind) -> Option<Self> {
        let selector = class.cached_accessor(key, kind)??;
        let method = class.cached(selector, Query::Method)??;
        // A plug-in that is being reloaded may give the selector other types.
        let fits = method.signature().parameters().len() == usize::from(kind == AccessorKind::Setter);
        (fits && method.refusal().is_none()).then_some(Self { selector, method })
    }

    /// `None` if the result has to be boxed to become a `T`.
    #[inline(always)]
    pub(super) fn read<T: Encode + 'static>(self, object: &AnyObject) -> Option<Result<T, Error>> {
        if let Some(value) = self.method.get_exactly(object, self.selector) {
            return Some(Ok(value));
        }
        (TypeInfo::of::<T>().is::<Value>() || self.method.signature().result().is_plain())
            .then(|| self.send(object, &mut [])?.into_rust())
    }

    /// Gives back a nil that the setter does not take as it is, which the object has a say about.
    #[inline(always)]
    pub(super) fn write<T: Encode + 'static>(self, object: &AnyObject, value: T) -> Result<Result<(), Error>, Value> {
        if self.method.signature().is::<(T,), ()>() {
            return Ok(self.method.call(object, self.selector, (value,)));
        }
        let mut values = [value.__into_value_for(self.method.signature().parameters()[0])];
        if values[0].is_nil() { Err(Value::Nil) } else { Ok(self.send(object, &mut values).map(drop)) }
    }

    /// A setter's `Err` is a failure, and a getter's is its value.
    #[inline(always)]
    fn send(self, object: &AnyObject, values: &mut [Value]) -> Result<Value, Error> {
        let deliver = &mut move |frame: &mut dyn Frame| frame.call(self.method, object, self.selector);
        let must_succeed = !values.is_empty();
        ValueCall { values: Values::Moved(values), deliver, must_succeed, name: None }.send_as(self.method.signature())
    }
}
