//! Finding a key's accessors, and reading and writing through them. Keys reach methods in no other way.

use super::key::capitalized;
use crate::dispatch::{deliver, send_typed};
use crate::error::{Error, ErrorKind};
use crate::method::{Held, Return, Signature, TypeInfo, Value};
use crate::object::AnyObject;
use crate::runtime::require_unreserved;
use crate::selector::{Sel, Site};

#[derive(Clone, Copy)]
pub(super) struct Accessor {
    pub(super) selector: Sel,
    signature: &'static Signature,
}

impl Accessor {
    /// The first method that the naming rule offers, or else the one that a property of this name has chosen.
    pub(super) fn getter(object: &AnyObject, key: &str) -> Result<Option<Self>, Error> {
        let stem = capitalized(key);
        for parts in [["get", &stem], ["", key], ["is", &stem], ["_", key]] {
            if let Some(getter) = Self::getter_named(object, Sel::register(&parts.concat()))? {
                return Ok(Some(getter));
            }
        }
        object.isa().property(key).map_or(Ok(None), |property| Self::getter_named(object, property.getter()))
    }

    pub(super) fn getter_named(object: &AnyObject, selector: Sel) -> Result<Option<Self>, Error> {
        Ok(Self::find(object, selector, 0)?.filter(|getter| !getter.value_type().is::<()>()))
    }

    /// Every method that sets the key, in the same order of preference.
    pub(super) fn setters(object: &AnyObject, key: &str) -> impl Iterator<Item = Result<Self, Error>> {
        let stem = capitalized(key);
        let usual = ["set", "_set", "setIs"].into_iter().map(move |prefix| Sel::register(&format!("{prefix}{stem}:")));
        let chosen = std::iter::once_with(|| object.isa().property(key)?.setter()).flatten();
        usual.chain(chosen).filter_map(|selector| Self::find(object, selector, 1).transpose())
    }

    fn find(object: &AnyObject, selector: Sel, parameters: usize) -> Result<Option<Self>, Error> {
        require_unreserved(selector)?;
        let signature = object.isa().without_generated().lookup(selector)?.map(|method| method.signature());
        Ok(signature
            .filter(|found| found.parameters().len() == parameters)
            .map(|signature| Self { selector, signature }))
    }

    /// What a getter gives, or a setter takes.
    pub(super) fn value_type(&self) -> &'static TypeInfo {
        self.signature.parameters().first().copied().unwrap_or(self.signature.result())
    }

    pub(super) fn read(&self, object: &AnyObject) -> Result<Value, Error> {
        self.send(object, &mut [])?.into_value().ok_or_else(|| {
            Error::new(ErrorKind::NoValue, format!("the `{}` returned cannot be copied", self.value_type()))
        })
    }

    /// The way to read a `T` again and again, if that is the getter's own type.
    pub(super) fn typed<T: Return>(&self) -> Option<TypedGetter> {
        self.value_type().is::<T>().then(|| TypedGetter(Site::new(self.selector.name())))
    }

    /// `value` is of the setter's own type.
    pub(super) fn write(&self, object: &AnyObject, value: Box<dyn Held>) -> Result<(), Error> {
        self.send(object, &mut [value]).map(drop)
    }

    fn send(&self, object: &AnyObject, arguments: &mut [Box<dyn Held>]) -> Result<Box<dyn Held>, Error> {
        self.signature.replay(arguments, &mut |frame| deliver(frame, object, object.isa(), self.selector))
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
