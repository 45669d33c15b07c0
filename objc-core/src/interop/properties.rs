//! Compiled properties, which are only a name and an attribute string.

use crate::object::Class;
use crate::observing::Property;

pub fn new_property(name: &str, attributes: &str) -> Property {
    Property::new(name, attributes)
}

/// Gives the class its own record, which may hide an inherited one.
pub fn insert_property(class: &Class, property: Property) {
    crate::observing::insert_property(class, property);
}

/// The name and value of each attribute, in order.
pub fn property_attributes(property: &Property) -> impl Iterator<Item = (&str, &str)> {
    property.each_attribute()
}
