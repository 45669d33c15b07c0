//! Which class has which properties.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;

use super::{Declaration, Property, Runtime, StoredList, current, require_valid_property_name};
use crate::error::{Error, ErrorKind};
use crate::marshal::{Encode, TypeInfo, Value};
use crate::object::{AnyObject, Class, ClassType, StaticClass, storage};

/// What `#[objc_property]` emits.
pub struct PropertyDeclaration {
    pub(super) class: &'static StaticClass,
    is_class_property: bool,
    name: &'static str,
    value: &'static TypeInfo,
    attributes: &'static str,
    pub(crate) extras: PropertyExtras,
}

/// What only some declared properties have.
pub struct PropertyExtras {
    /// The field of an instance, if that is a list which nothing but its cell stands in front of.
    pub list: fn(&AnyObject) -> Option<&dyn StoredList>,
    /// The field, if an archive can read and write it directly.
    pub field: Option<StoredField>,
    /// It is left out of an archive.
    pub is_transient: bool,
}

/// The field of a property, with its contents as a value.
pub struct StoredField {
    /// The type of the class that declares it.
    pub class: TypeId,
    /// Its name in Rust.
    pub name: &'static str,
    /// `None` if the object is of another class, or the contents cannot be copied.
    pub read: fn(&AnyObject) -> Option<Value>,
    /// `None` if the field cannot change.
    pub store: Option<StoreValue>,
    /// Makes a whole field.
    pub make: fn(Value) -> Result<Box<dyn Any>, Error>,
}

type StoreValue = fn(&AnyObject, Value) -> Result<(), Error>;

impl PropertyExtras {
    /// Those of an ordinary property.
    pub const NONE: Self = Self { list: |_| None, field: None, is_transient: false };
}

impl PropertyDeclaration {
    /// A property of `C` whose value is a `T`.
    pub const fn of<C: ClassType, T: Encode>(
        name: &'static str,
        attributes: &'static str,
        is_class_property: bool,
        extras: PropertyExtras,
    ) -> Declaration {
        let (class, value) = (storage::<C>(), TypeInfo::of::<T>());
        Declaration::Property(Self { class, is_class_property, name, value, attributes, extras })
    }
}

#[derive(Default)]
struct Properties(BTreeMap<&'static str, &'static Property>);

impl Runtime {
    /// Gives the class its own record, which may hide an inherited one.
    pub(crate) fn insert_property(&mut self, class: &Class, property: Property) -> &'static Property {
        self.make_declared_properties(class.instance_class());
        let property = self.intern_property(property);
        self.tables(class).attachment::<Properties>().0.insert(property.name(), property);
        self.forget_accessors(class);
        property
    }

    pub(crate) fn intern_property(&mut self, property: Property) -> &'static Property {
        let property = self.properties.get(&property).copied().unwrap_or_else(|| Box::leak(Box::new(property)));
        self.properties.insert(property);
        property
    }

    /// Few programs ask about most properties, so the records are made for the first question.
    fn make_declared_properties(&mut self, class: &Class) {
        let waiting = class.declared().and_then(|declared| self.declarations.properties.remove(&declared.address()));
        for declaration in waiting.into_iter().flatten() {
            let &PropertyDeclaration { is_class_property, name, value, attributes, .. } = declaration;
            let owner = if is_class_property { class.isa() } else { class };
            self.insert_property(owner, Property::typed(name, value, attributes).declared_by(declaration));
        }
    }

    /// Takes away the record of a property that a plug-in has declared.
    pub(super) fn remove_property(&mut self, class: &Class, property: &PropertyDeclaration) {
        let owner = if property.is_class_property { class.isa() } else { class };
        self.own_properties(owner).map(|own| own.0.remove(property.name));
        self.forget_accessors(owner);
    }

    fn own_properties(&mut self, class: &Class) -> Option<&mut Properties> {
        self.make_declared_properties(class.instance_class());
        self.tables(class).existing_attachment()
    }

    /// The nearest property with this name, if instances of `class` run the accessors that were declared with it.
    pub(crate) fn plain_property(&mut self, class: &Class, name: &str) -> Option<&'static Property> {
        let (owner, property) = self.find_property(class, name)?;
        let is_plain = |selector| {
            self.find_entry(class, selector).is_some_and(|(found, entry)| {
                found == owner && entry.is_as_declared() && entry.source.is_some_and(|s| s.block.category.is_none())
            })
        };
        [property.getter()].into_iter().chain(property.setter()).all(is_plain).then_some(property)
    }

    /// A metaclass does not inherit the root class's properties, which describe instances.
    fn find_property(&mut self, class: &Class, name: &str) -> Option<(&'static Class, &'static Property)> {
        let mut owners = class.ancestors().take_while(|above| above.is_metaclass() == class.is_metaclass());
        owners.find_map(|owner| Some((owner, *self.own_properties(owner)?.0.get(name)?)))
    }
}

impl Class {
    /// The class's own properties, by name. The metaclass lists the class properties.
    pub fn properties(&self) -> Vec<&'static Property> {
        current().own_properties(self).map(|own| own.0.values().copied().collect()).unwrap_or_default()
    }

    /// The nearest property with this name, in this class or a superclass.
    pub fn property(&self, name: &str) -> Option<&'static Property> {
        current().find_property(self, name).map(|(_, property)| property)
    }

    /// Describes a property by its attribute string. This makes no accessor or ivar, as
    /// [`ClassPair::add_property`](crate::ClassPair::add_property) does.
    ///
    /// # Errors
    /// If the class has or inherits a property of that name, or the name could not be a key.
    pub fn add_property_record(&self, name: &str, attributes: &str) -> Result<&'static Property, Error> {
        require_valid_property_name(name).and_then(|()| self.require_changeable())?;
        let mut runtime = current();
        if runtime.find_property(self, name).is_some() {
            let message = format!("{self} already has a property named `{name}`; use `replace_property_record`");
            return Err(Error::new(ErrorKind::Conflict, message));
        }
        Ok(runtime.insert_property(self, Property::new(name, attributes)))
    }

    /// Gives a property other attributes, in whichever superclass has it, or else adds it. Its accessors stay.
    ///
    /// # Errors
    /// If the name could not be a key.
    pub fn replace_property_record(&self, name: &str, attributes: &str) -> Result<&'static Property, Error> {
        require_valid_property_name(name).and_then(|()| self.require_changeable())?;
        let mut runtime = current();
        let owner = runtime.find_property(self, name).map_or(self, |(owner, _)| owner);
        Ok(runtime.insert_property(owner, Property::new(name, attributes)))
    }
}
