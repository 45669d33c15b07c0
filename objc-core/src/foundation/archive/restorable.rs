//! Building a declared class's fields one by one, for those that cannot be set once there is an object.

use std::any::{Any, TypeId};
use std::marker::PhantomData;

use crate::error::{Error, ErrorKind};
use crate::object::{AnyObject, Class, ClassType, DeclaredClass, Id, Ivars};

/// A field, by the type of the class that declares it and its name.
pub type FieldName = (TypeId, &'static str);

/// What `#[objc_class]` implements for every class.
pub trait Restorable: DeclaredClass {
    /// Each field is the one `given`, or else that of the `defaults`, or else its type's default.
    fn fields(defaults: Option<Self::Fields>, given: &mut GivenFields) -> Option<Self::Fields>;

    /// Adds the fields, inherited ones too, that must be given.
    fn fields_without_default(out: &mut Vec<FieldName>);
}

impl Restorable for AnyObject {
    fn fields(_: Option<()>, _: &mut GivenFields) -> Option<()> {
        Some(())
    }

    fn fields_without_default(_: &mut Vec<FieldName>) {}
}

/// Adds the field `name` of `C`, unless its type has a default.
pub fn require_field<C: 'static, F>(
    out: &mut Vec<FieldName>,
    name: &'static str,
    has_default: fn(PhantomData<F>) -> bool,
) {
    out.extend((!has_default(PhantomData)).then_some((TypeId::of::<C>(), name)));
}

/// Fields that have been made from an archive.
pub struct GivenFields(pub(super) Vec<(FieldName, Box<dyn Any>)>);

impl GivenFields {
    /// The field `name` of `C` if it is among them, or else its default.
    pub fn take_or<C: 'static, F: 'static>(&mut self, name: &str, default: fn() -> Option<F>) -> Option<F> {
        match self.0.iter().position(|(field, made)| *field == (TypeId::of::<C>(), name) && made.is::<F>()) {
            Some(index) => self.0.swap_remove(index).1.downcast().ok().map(|made| *made),
            None => default(),
        }
    }

    /// Puts it in place of `field`, if it is among them.
    pub fn replace<C: 'static, F: 'static>(&mut self, name: &str, field: &mut F) {
        if let Some(given) = self.take_or::<C, F>(name, || None) {
            *field = given;
        }
    }
}

/// A class's [`Restorable`], with its type erased.
pub struct Restorer {
    pub(super) instantiate: fn(&Class, GivenFields) -> Result<Id<AnyObject>, Error>,
    pub(super) fields_without_default: fn(&mut Vec<FieldName>),
}

impl Restorer {
    /// That of `C`.
    pub const fn of<C: ClassType<Fields: Ivars<Class = C>> + Restorable>() -> Self {
        Self {
            instantiate: |class, mut given| {
                let unfit = || {
                    Error::new(ErrorKind::TypeMismatch, format!("the properties of {class} do not match its fields"))
                };
                let fields = C::fields(None, &mut given).filter(|_| given.0.is_empty()).ok_or_else(unfit)?;
                class.instantiate_with(fields).map(Id::erase)
            },
            fields_without_default: C::fields_without_default,
        }
    }
}
