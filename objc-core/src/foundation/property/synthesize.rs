//! Properties of classes made at run time.

use std::cell::RefCell;
use std::sync::Mutex;

use super::storage::Load;

use crate::error::{Error, ErrorKind, OrRaise};
use crate::marshal::{Return, TypeInfo, remember_clone};
use crate::method::{Arguments, Implementation, MethodBody, Signature};
use crate::object::AnyObject;
use crate::registry::{self, ClassPair, Ivar, Property, require_valid_property_name};
use crate::selector::Sel;

/// The value of a property that is added at run time: an owned type that passes in messages.
///
/// # Safety
/// As an argument, the type is not a borrow. Only this crate implements the trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the value of a property",
    note = "the value is `Encode`, `Clone` and `Default`, and owned: `String`, not `&'static str`"
)]
pub unsafe trait PropertyValue: Return + Clone + Default {}

// SAFETY: a function that takes exactly a `T` can be a method only if `T` stands for no shorter borrow.
#[diagnostic::do_not_recommend]
unsafe impl<T: Return + Clone + Default> PropertyValue for T where
    fn(&AnyObject, T): MethodBody<&'static AnyObject, (T,), ()>
{
}

impl ClassPair {
    /// Adds a property that starts as `T::default()`: the ivar `_name`, a `RefCell<T>`, with its getter and setter.
    ///
    /// ```
    /// # use objc_core::prelude::*;
    /// let mut pair = ClassPair::allocate(NSObject::class(), "Gauge")?;
    /// assert_eq!(pair.add_property::<f64>("level")?.attributes(), "Td,N,V_level");
    ///
    /// let gauge = pair.register()?.instantiate()?;
    /// let () = msg_send![gauge, setLevel: 0.5_f64];
    /// let level: f64 = msg_send![gauge, level];
    /// assert_eq!(level, 0.5);
    /// # Ok::<(), objc_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the name could not be a key, the ivar or an accessor is taken, an inherited accessor has other types, or the
    /// class is thread-safe, which takes [`add_shared_property`](Self::add_shared_property). Nothing is added then.
    pub fn add_property<T: PropertyValue>(&mut self, name: &str) -> Result<&'static Property, Error> {
        if self.class.is_thread_safe() {
            let message =
                format!("{} is thread-safe, so its property `{name}` needs `add_shared_property`", self.class);
            return Err(Error::new(ErrorKind::ThreadConfined, message));
        }
        self.synthesize(name, ",N", Self::add_ivar::<RefCell<T>>)
    }

    /// Adds a property that a thread-safe class may have. Its ivar is a `Mutex<T>`.
    ///
    /// # Errors
    /// As for [`add_property`](Self::add_property), but for the threading.
    pub fn add_shared_property<T: PropertyValue + Send>(&mut self, name: &str) -> Result<&'static Property, Error> {
        self.synthesize(name, "", Self::add_shared_ivar::<Mutex<T>>)
    }

    fn synthesize<F: Load<Value: PropertyValue> + 'static>(
        &mut self,
        name: &str,
        flags: &str,
        add_ivar: fn(&mut Self, &str) -> Result<Ivar<F>, Error>,
    ) -> Result<&'static Property, Error> {
        let class = self.class;
        let attempt = |error: Error| error.during(format_args!("cannot add the property `{name}` to {class}"));
        require_valid_property_name(name)?;
        remember_clone::<F::Value>();
        let property = Property::typed(name, TypeInfo::of::<F::Value>(), &format!("{flags},V_{name}"));
        let (getter, setter) = (property.getter(), property.setter().expect("it is not read-only"));
        self.require_room_for::<(), F::Value>(getter).map_err(attempt)?;
        self.require_room_for::<(F::Value,), ()>(setter).map_err(attempt)?;

        let ivar = add_ivar(self, &format!("_{name}")).map_err(attempt)?;
        self.add_method(getter, move |this: &AnyObject| ivar.get(this).or_raise().load())?;
        self.add_method(setter, Setter(ivar))?;
        Ok(registry::lock().insert_property(class, property))
    }

    /// Fails where adding a method with these types would.
    fn require_room_for<A: Arguments, R: Return>(&self, selector: Sel) -> Result<(), Error> {
        registry::require_unreserved(selector)?;
        let Some((owner, entry)) = registry::lock().find_entry(self.class, selector) else { return Ok(()) };
        entry.body.map_or(Ok(()), Implementation::require_safe)?;
        if owner == self.class {
            return Err(Error::new(ErrorKind::Conflict, format!("the class already has a method `{selector}`")));
        }
        let own = Signature::of::<A, R>();
        if own.can_replace(entry.signature, selector) {
            return Ok(());
        }
        let message = format!("`{selector}` is `{}` in {owner}, but would be `{own}`", entry.signature);
        Err(Error::new(ErrorKind::TypeMismatch, message))
    }
}

/// Not a closure, since generic code cannot show the compiler that one takes its argument for any lifetime.
struct Setter<F>(Ivar<F>);

// SAFETY: the receiver is not kept. A `PropertyValue` is not a borrow.
unsafe impl<F: Load<Value: PropertyValue> + 'static> MethodBody<&AnyObject, (F::Value,), ()> for Setter<F> {
    fn call(&self, this: &AnyObject, (value,): (F::Value,)) {
        self.0.get(this).or_raise().store(value);
    }
}
