//! Defining a method by a closure over values, and calling the one that it overrides.

use std::fmt::Display;
use std::sync::Arc;

use super::confined::Confined;
use super::{failure, require_values, run_with_values};
use crate::dispatch::deliver;
use crate::error::{Error, ErrorKind};
use crate::foundation::invoke::call_with_values;
use crate::foundation::names::selector_for;
use crate::marshal::{Value, for_each_arity};
use crate::method::{Frame, ImplementationHandle, Interceptor, MessageName, MethodTypes, Signature};
use crate::object::{AnyObject, Class, ObjectType};
use crate::registry::{self, IfDefined, Protocol, register_pending_classes};
use crate::selector::Sel;

struct UntypedMethod<F> {
    selector: Sel,
    signature: &'static Signature,
    body: F,
}

impl<F: Fn(&AnyObject, Vec<Value>) -> Result<Value, Error> + Send + Sync + 'static> Interceptor for UntypedMethod<F> {
    fn intercept(&self, receiver: &AnyObject, frame: &mut dyn Frame) -> Result<(), Error> {
        let name = MessageName::of(receiver, self.selector);
        run_with_values(frame, name, self.signature, |arguments| (self.body)(receiver, arguments))
    }
}

impl Class {
    /// Adds, overrides or replaces a method with a closure that takes the receiver and the arguments as values. Returns
    /// the code that the class itself had, as [`replace_method`](Self::replace_method) does.
    ///
    /// Without a `signature`, it has that of the method which it overrides or an adopted protocol declares. Failing
    /// those it takes a [`Value`] for each colon, and returns one. Each result is converted to the signature's type.
    ///
    /// The closure stays on this thread, as an interpreter does. A send fails if it comes from another thread, if the
    /// closure fails, or if its result does not convert.
    ///
    /// ```
    /// # use objc_core::{Error, Value, prelude::*};
    /// #[objc_class]
    /// #[derive(Default)]
    /// struct Shop;
    ///
    /// #[objc_class]
    /// impl Shop {
    ///     #[objc_method]
    ///     fn price(&self, items: u32) -> u32 {
    ///         items * 10
    ///     }
    /// }
    ///
    /// let outlet = ClassPair::allocate(Shop::class(), "Outlet")?.register()?;
    /// outlet.define_untyped_method(sel!(price:), None, move |this, arguments| {
    ///     let full: u32 = this.invoke_super(outlet, "price:", arguments)?.into_rust()?;
    ///     Ok::<_, Error>(Value::from(full / 2))
    /// })?;
    /// let shop: Id<Shop> = msg_send![outlet, new];
    /// assert_eq!(shop.price(3), 15);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// As for `replace_method`; also if the result borrows, or an argument borrows mutably or is not `Encode` and
    /// borrows.
    pub fn define_untyped_method<E: Display + 'static>(
        &self,
        selector: Sel,
        signature: Option<&'static Signature>,
        body: impl Fn(&AnyObject, Vec<Value>) -> Result<Value, E> + 'static,
    ) -> Result<Option<ImplementationHandle>, Error> {
        let body = Confined::new(body);
        self.define_untyped_method_shared(selector, signature, move |this, arguments| {
            body.get()?(this, arguments).map_err(failure)
        })
    }

    /// [`define_untyped_method`](Self::define_untyped_method) with a closure that any thread may call.
    ///
    /// # Errors
    /// As there.
    pub fn define_untyped_method_shared<E: Display + 'static>(
        &self,
        selector: Sel,
        signature: Option<&'static Signature>,
        body: impl Fn(&AnyObject, Vec<Value>) -> Result<Value, E> + Send + Sync + 'static,
    ) -> Result<Option<ImplementationHandle>, Error> {
        register_pending_classes()?;
        let class = self.immortal();
        let signature = signature.map_or_else(|| usual_signature(class, selector), Ok);
        let signature = signature
            .and_then(|signature| require_values(signature).map(|()| signature))
            .map_err(|error| error.during(format_args!("cannot define {}", MessageName(class, selector))))?;
        let body = move |this: &AnyObject, arguments| body(this, arguments).map_err(failure);
        let types = MethodTypes { signature, receiver: &AnyObject::CONSTRAINT, refusal: None, can_fail: true };
        let code = ImplementationHandle::untyped(types, Arc::new(UntypedMethod { selector, signature, body }));
        registry::define(class, selector, code, IfDefined::Replace)
    }
}

fn usual_signature(class: &'static Class, selector: Sel) -> Result<&'static Signature, Error> {
    macro_rules! value {
        ($_:ident) => {
            Value
        };
    }
    macro_rules! of_values {
        ($($A:ident $value:ident $index:tt)*) => {
            let signature = Signature::of::<($(value!($A),)*), Value>();
            if signature.parameters().len() == selector.argument_count() {
                return Ok(signature);
            }
        };
    }
    if let Some((_, entry)) = registry::lock().find_entry(class, selector) {
        return Ok(entry.signature);
    }
    let declared = |protocol: &Protocol| match class.is_metaclass() {
        true => protocol.class_method(selector),
        false => protocol.instance_method(selector),
    };
    if let Some(method) = class.instance_class().ancestors().flat_map(Class::protocols).find_map(declared) {
        return Ok(method.signature());
    }
    for_each_arity!(of_values);
    Err(Error::new(ErrorKind::Unsupported, "a method takes at most 12 arguments"))
}

impl AnyObject {
    /// [`invoke`](Self::invoke) as `super` would in a method of `class`: the lookup starts at its superclass. An `Err`
    /// that the method returns is a value here, for an override to return in turn.
    ///
    /// # Errors
    /// As there; also if this is no instance of `class`, or its superclass has no such method.
    pub fn invoke_super(
        &self,
        class: &Class,
        selector: &str,
        arguments: impl Into<Vec<Value>>,
    ) -> Result<Value, Error> {
        let class = if self.isa().is_metaclass() && !class.is_metaclass() { class.isa() } else { class.immortal() };
        let Some(superclass) = class.superclass().filter(|_| self.is_kind_of(class)) else {
            let message = match self.is_kind_of(class) {
                true => format!("there is no superclass above {class}"),
                false => format!("`super` of {class} is not for {}", self.isa().describe_instance()),
            };
            return Err(Error::new(ErrorKind::TypeMismatch, message));
        };
        let known = selector_for(superclass, selector)?;
        let Some((selector, method)) = known.zip(known.map(|known| superclass.lookup(known)).transpose()?.flatten())
        else {
            let message = format!("{superclass} has no method `{selector}` for `super` to reach");
            return Err(superclass.no_such_method(selector, ErrorKind::UnrecognizedSelector, message));
        };
        let name = MessageName(superclass, selector);
        call_with_values(name, method.signature(), arguments.into(), &mut |frame| {
            deliver(frame, self, superclass, selector)
        })
    }
}
