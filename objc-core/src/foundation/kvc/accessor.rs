//! Finding a key's accessors, and reading and writing through them. Keys reach methods in no other way.

use super::caller::Caller;

use crate::dispatch::{deliver, is_resolving};
use crate::error::{Error, ErrorKind, OrRaise};
use crate::foundation::invoke::require_success;
use crate::foundation::names::selector_for;
use crate::marshal::{Boxed, CValue, Encode, Return, TypeInfo, Value};
use crate::method::{Frame, Implementation, MessageName, ValueCall, Values};
use crate::object::{AnyObject, Class, Id};
use crate::registry::{self, AccessorKind, Generation, capitalized, require_unreserved};
use crate::selector::Sel;

#[derive(Clone, Copy)]
pub(crate) struct Accessor {
    pub(crate) selector: Sel,
    method: &'static Implementation,
    caller: Caller,
}

impl Accessor {
    /// The first method that the naming rule offers, or else the one that a property of this name has chosen.
    pub(crate) fn getter(caller: Caller, object: &AnyObject, key: &str) -> Result<Option<Self>, Error> {
        object.ask_isa(|isa| Self::getter_in(caller, isa, key))
    }

    /// The same for any instance of `class`.
    pub(crate) fn getter_in(caller: Caller, class: &'static Class, key: &str) -> Result<Option<Self>, Error> {
        Self::remembered(caller, class, key, AccessorKind::Getter, &|| Self::search_getter(caller, class, key))
    }

    fn search_getter(caller: Caller, class: &'static Class, key: &str) -> Result<Option<Self>, Error> {
        let stem = capitalized(key);
        for parts in [["get", &stem], ["", key], ["is", &stem], ["_", key]] {
            if let Some(getter) = Self::named(caller, class, &parts.concat(), 0)? {
                return Ok(Some(getter));
            }
        }
        class.property(key).map_or(Ok(None), |property| Self::find(caller, class, property.getter(), 0))
    }

    /// The first of the [`setters`](Self::setters).
    pub(crate) fn setter(caller: Caller, object: &AnyObject, key: &str) -> Result<Option<Self>, Error> {
        let search = |isa| Self::setters(caller, isa, key).next().transpose();
        object.ask_isa(|isa| Self::remembered(caller, isa, key, AccessorKind::Setter, &|| search(isa)))
    }

    /// The method `validateValueFor<Key>:`, which a property's `validate` writes.
    pub(crate) fn validator(object: &AnyObject, key: &str) -> Result<Option<Self>, Error> {
        let search = |isa| Self::named(Caller::RUST, isa, &["validateValueFor", &capitalized(key), ":"].concat(), 1);
        object.ask_isa(|isa| Self::remembered(Caller::RUST, isa, key, AccessorKind::Validator, &|| search(isa)))
    }

    fn remembered(
        caller: Caller,
        class: &'static Class,
        key: &str,
        kind: AccessorKind,
        search: &dyn Fn() -> Result<Option<Self>, Error>,
    ) -> Result<Option<Self>, Error> {
        let name = Sel::lookup(key);
        if let Some(cached) = name.and_then(|name| class.cached_accessor(name, kind)) {
            let Some(selector) = cached else { return Ok(None) };
            if let Some(accessor) = Self::find(caller, class, selector, usize::from(kind != AccessorKind::Getter))? {
                return Ok(Some(accessor));
            }
        }
        let generation = Generation::current();
        let found = search()?;
        // Only a key that exists is given a selector. One that is remembered is known to be no path.
        if !key.is_empty()
            && !key.contains('.')
            && !is_resolving()
            && let Some(name) = name.or_else(|| found.map(|_| Sel::register(key)))
        {
            registry::lock().cache_accessor(class, name, kind, found.map(|found| found.selector), generation);
        }
        Ok(found)
    }

    /// Every method that sets the key, in the same order of preference.
    pub(crate) fn setters(
        caller: Caller,
        class: &'static Class,
        key: &str,
    ) -> impl Iterator<Item = Result<Self, Error>> {
        let stem = capitalized(key);
        let usual = ["set", "_set", "setIs"]
            .into_iter()
            .map(move |prefix| Self::named(caller, class, &format!("{prefix}{stem}:"), 1));
        let chosen = std::iter::once_with(move || class.property(key)?.setter()).flatten();
        usual.chain(chosen.map(move |selector| Self::find(caller, class, selector, 1))).filter_map(Result::transpose)
    }

    pub(crate) fn named(
        caller: Caller,
        class: &'static Class,
        name: &str,
        parameters: usize,
    ) -> Result<Option<Self>, Error> {
        selector_for(class, name)?.map_or(Ok(None), |selector| Self::find(caller, class, selector, parameters))
    }

    /// Fails if there is such an accessor, and the caller cannot use it.
    fn find(caller: Caller, class: &'static Class, selector: Sel, parameters: usize) -> Result<Option<Self>, Error> {
        require_unreserved(selector)?;
        let Some(method) = class.without_generated().lookup(selector)? else { return Ok(None) };
        let (accessor, signature) = (Self { selector, method, caller }, method.signature());
        if signature.parameters().len() != parameters || (parameters == 0 && signature.result().is::<()>()) {
            return Ok(None);
        }
        if accessor.is_for_c_struct() {
            return Ok(Some(accessor));
        }
        if !caller.is_rust() && signature.is_only_encoding() {
            let (name, types) = (MessageName(class, selector), signature.type_encoding());
            let message = format!("{name} has the types `{types}`, but a key holds only an object, number or struct");
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        if caller.is_rust() || !method.is_unsafe() {
            accessor.require_safe(class)?;
        }
        Ok(Some(accessor))
    }

    pub(crate) fn require_safe(&self, class: &'static Class) -> Result<(), Error> {
        self.method.require_safe().map_err(|error| error.during(MessageName(class, self.selector)))
    }

    /// Whether Objective-C is asking for a struct that Rust has no type for.
    fn is_for_c_struct(&self) -> bool {
        !self.caller.is_rust() && self.own_type().is::<CValue>()
    }

    /// What a getter gives, or a setter takes.
    pub(crate) fn value_type(&self) -> &'static TypeInfo {
        if self.is_for_c_struct() { TypeInfo::of::<Id<AnyObject>>() } else { self.own_type() }
    }

    fn own_type(&self) -> &'static TypeInfo {
        let signature = self.method.signature();
        signature.parameters().first().copied().unwrap_or(signature.result())
    }

    pub(crate) fn read(&self, object: &AnyObject) -> Result<Value, Error> {
        if self.is_for_c_struct() {
            return self.value_of(self.send(object, &mut [])?);
        }
        let deliver = &mut |frame: &mut dyn Frame| self.deliver(frame, object);
        let mut call = ValueCall { values: Values::Copied(&[]), deliver, must_succeed: false, name: None };
        Ok(self.caller.boxed(call.send_as(self.method.signature())?, self.value_type()))
    }

    /// The value as it is, if it is a `T` or `Some` makes it one, and otherwise converted.
    pub(crate) fn read_as<T: Encode + 'static>(&self, object: &AnyObject) -> Result<T, Error> {
        let mut result = self.send(object, &mut [])?;
        // SAFETY: a method that Rust may call has a Rust signature, whose result this is.
        let unchanged = self.caller.is_rust().then(|| unsafe { T::__from_result(&mut *result) });
        unchanged.flatten().map_or_else(|| self.value_of(result)?.into_rust(), Ok)
    }

    fn value_of(&self, result: Box<dyn Boxed>) -> Result<Value, Error> {
        result.into_value().map(|value| self.caller.boxed(value, self.value_type())).ok_or_else(|| {
            Error::new(ErrorKind::NoValue, format!("the `{}` returned cannot be copied", self.value_type()))
        })
    }

    /// The way to read a `T` again and again, if that is the getter's own type.
    pub(crate) fn typed<T: Return>(&self) -> Option<TypedGetter> {
        (self.caller.is_rust() && self.value_type().is::<T>()).then_some(TypedGetter(self.selector))
    }

    /// `value` is of the setter's own type. Fails if the setter returns an `Err`.
    pub(crate) fn write(&self, object: &AnyObject, value: Box<dyn Boxed>) -> Result<(), Error> {
        require_success(&*self.send(object, &mut [value])?)
    }

    pub(super) fn send(&self, object: &AnyObject, arguments: &mut [Box<dyn Boxed>]) -> Result<Box<dyn Boxed>, Error> {
        if let Some(keys) = self.caller.objc_keys().filter(|_| self.is_for_c_struct()) {
            let new = arguments.first().and_then(|new| new.value());
            // SAFETY: that is the signature of the object's method.
            let result = unsafe { keys.send_struct(object, (self.selector, self.method.signature()), new) }?;
            return TypeInfo::of::<Value>().hold(result);
        }
        self.method.signature().replay(arguments, &mut |frame| self.deliver(frame, object))
    }

    #[inline]
    fn deliver(&self, frame: &mut dyn Frame, object: &AnyObject) -> Result<(), Error> {
        if !self.caller.is_rust() {
            // SAFETY: Objective-C answers for the methods that its keys reach.
            unsafe { frame.allow_unsafe() };
        }
        deliver(frame, object, object.isa(), self.selector)
    }
}

/// A getter that boxes nothing.
pub(crate) struct TypedGetter(Sel);

impl TypedGetter {
    #[inline(always)]
    pub(crate) fn read<T: Return>(&self, object: &AnyObject) -> T {
        object.send(self.0, ()).or_raise()
    }
}
