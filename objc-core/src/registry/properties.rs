//! Which class has which properties.

use super::{Declaration, Property, Runtime, current, require_valid_property_name};
use crate::error::{Error, ErrorKind};
use crate::marshal::{Encode, TypeInfo};
use crate::object::{Class, ClassType, StaticClass, storage};
use std::collections::BTreeMap;

/// What `#[objc_property]` emits.
pub struct PropertyDeclaration {
    pub(super) class: &'static StaticClass,
    is_class_property: bool,
    name: &'static str,
    value: &'static TypeInfo,
    attributes: &'static str,
}

impl PropertyDeclaration {
    /// A property of `C` whose value is a `T`.
    pub const fn of<C: ClassType, T: Encode>(
        name: &'static str,
        attributes: &'static str,
        is_class_property: bool,
    ) -> Declaration {
        let (class, value) = (storage::<C>(), TypeInfo::of::<T>());
        Declaration::Property(Self { class, is_class_property, name, value, attributes })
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
        for &PropertyDeclaration { is_class_property, name, value, attributes, .. } in waiting.into_iter().flatten() {
            let owner = if is_class_property { class.isa() } else { class };
            self.insert_property(owner, Property::typed(name, value, attributes));
        }
    }

    /// Takes away the record of a property that a plug-in has declared.
    pub(super) fn remove_property(&mut self, class: &Class, property: &PropertyDeclaration) {
        let owner = if property.is_class_property { class.isa() } else { class };
        self.own_properties(owner).map(|own| own.0.remove(property.name));
    }

    fn own_properties(&mut self, class: &Class) -> Option<&mut Properties> {
        self.make_declared_properties(class.instance_class());
        self.tables(class).existing_attachment()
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
