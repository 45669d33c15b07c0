//! Finding a key's accessors, and reading and writing through them. Keys reach methods in no other way.

use super::caller::Caller;
use super::key::capitalized;
use crate::dispatch::{deliver, send_typed};
use crate::error::{Error, ErrorKind};
use crate::method::{Held, Implementation, MessageName, Return, TypeInfo, Value};
use crate::object::AnyObject;
use crate::runtime::require_unreserved;
use crate::selector::{Sel, Site};

#[derive(Clone, Copy)]
pub(super) struct Accessor {
    pub(super) selector: Sel,
    method: &'static Implementation,
    caller: Caller,
}

impl Accessor {
    /// The first method that the naming rule offers, or else the one that a property of this name has chosen.
    pub(super) fn getter(caller: Caller, object: &AnyObject, key: &str) -> Result<Option<Self>, Error> {
        let stem = capitalized(key);
        for parts in [["get", &stem], ["", key], ["is", &stem], ["_", key]] {
            if let Some(getter) = Self::getter_named(caller, object, Sel::register(&parts.concat()))? {
                return Ok(Some(getter));
            }
        }
        object.isa().property(key).map_or(Ok(None), |property| Self::getter_named(caller, object, property.getter()))
    }

    pub(super) fn getter_named(caller: Caller, object: &AnyObject, selector: Sel) -> Result<Option<Self>, Error> {
        Self::find(caller, object, selector, 0)
    }

    /// Every method that sets the key, in the same order of preference.
    pub(super) fn setters(caller: Caller, object: &AnyObject, key: &str) -> impl Iterator<Item = Result<Self, Error>> {
        let stem = capitalized(key);
        let usual = ["set", "_set", "setIs"].into_iter().map(move |prefix| Sel::register(&format!("{prefix}{stem}:")));
        let chosen = std::iter::once_with(|| object.isa().property(key)?.setter()).flatten();
        usual.chain(chosen).filter_map(move |selector| Self::find(caller, object, selector, 1).transpose())
    }

    /// Fails if there is such an accessor, and the caller cannot use it.
    fn find(caller: Caller, object: &AnyObject, selector: Sel, parameters: usize) -> Result<Option<Self>, Error> {
        require_unreserved(selector)?;
        let Some(method) = object.isa().without_generated().lookup(selector)? else { return Ok(None) };
        let (accessor, signature) = (Self { selector, method, caller }, method.signature());
        if signature.parameters().len() != parameters || (parameters == 0 && signature.result().is::<()>()) {
            return Ok(None);
        }
        if !caller.is_rust() && signature.is_only_data() {
            let (name, types) = (MessageName::of(object, selector), signature.type_encoding());
            let message = format!("{name} has the types `{types}`, but a key only gets or sets an object or a number");
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        if caller.is_rust() || !method.is_unsafe() {
            accessor.require_safe(object)?;
        }
        Ok(Some(accessor))
    }

    pub(super) fn require_safe(&self, object: &AnyObject) -> Result<(), Error> {
        self.method.require_safe().map_err(|error| error.during(MessageName::of(object, self.selector)))
    }

    /// What a getter gives, or a setter takes.
    pub(super) fn value_type(&self) -> &'static TypeInfo {
        let signature = self.method.signature();
        signature.parameters().first().copied().unwrap_or(signature.result())
    }

    pub(super) fn read(&self, object: &AnyObject) -> Result<Value, Error> {
        let value = self.send(object, &mut [])?.into_value();
        value.map(|value| self.caller.boxed(value, self.value_type())).ok_or_else(|| {
            Error::new(ErrorKind::NoValue, format!("the `{}` returned cannot be copied", self.value_type()))
        })
    }

    /// The way to read a `T` again and again, if that is the getter's own type.
    pub(super) fn typed<T: Return>(&self) -> Option<TypedGetter> {
        (self.caller.is_rust() && self.value_type().is::<T>()).then(|| TypedGetter(Site::new(self.selector.name())))
    }

    /// `value` is of the setter's own type.
    pub(super) fn write(&self, object: &AnyObject, value: Box<dyn Held>) -> Result<(), Error> {
        self.send(object, &mut [value]).map(drop)
    }

    fn send(&self, object: &AnyObject, arguments: &mut [Box<dyn Held>]) -> Result<Box<dyn Held>, Error> {
        self.method.signature().replay(arguments, &mut |frame| {
            if !self.caller.is_rust() {
                // SAFETY: Objective-C answers for the methods that its keys reach.
                unsafe { frame.allow_unsafe() };
            }
            deliver(frame, object, object.isa(), self.selector)
        })
    }
}

/// A getter that costs one warm send.
pub(super) struct TypedGetter(Site);

impl TypedGetter {
    #[inline(always)]
    pub(super) fn read<T: Return>(&self, object: &AnyObject) -> T {
        send_typed(object, &self.0, ())
    }
}
