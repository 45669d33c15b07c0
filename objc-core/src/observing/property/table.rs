//! Which class has which properties.

use std::collections::BTreeMap;
use std::ptr;

use super::record::{Property, require_valid_name};
use crate::error::{Error, ErrorKind};
use crate::hash::{HashMap, Seeded};
use crate::marshal::Encode;
use crate::method::TypeInfo;
use crate::object::{Class, ClassType, StaticClass, storage};
use crate::sync::{Mutex, MutexGuard};

/// What `#[objc_property]` emits.
pub struct PropertyDeclaration {
    class: &'static StaticClass,
    is_class_property: bool,
    name: &'static str,
    value: &'static TypeInfo,
    attributes: &'static str,
}

inventory::collect!(PropertyDeclaration);

impl PropertyDeclaration {
    pub const fn of<C: ClassType, T: Encode>(
        name: &'static str,
        attributes: &'static str,
        is_class_property: bool,
    ) -> Self {
        Self { class: storage::<C>(), is_class_property, name, value: TypeInfo::of::<T>(), attributes }
    }
}

/// The address of a class or, since that is known before it is built, of its declaration; and whether its metaclass
/// is meant.
type Owner = (usize, bool);

fn owner(class: &Class) -> Owner {
    let pair = class.instance_class();
    (pair.declared().map_or(ptr::from_ref(pair).addr(), StaticClass::address), class.is_metaclass())
}

struct Table {
    /// The newest declaration read so far. `inventory` puts later ones in front of it.
    newest: Option<&'static PropertyDeclaration>,
    properties: HashMap<Owner, BTreeMap<&'static str, &'static Property>>,
    /// Users may still hold these, so they stay, where a leak checker can tell them from a leak.
    replaced: Vec<&'static Property>,
}

fn table() -> MutexGuard<'static, Table> {
    static TABLE: Mutex<Table> =
        Mutex::new(Table { newest: None, properties: HashMap::with_hasher(Seeded), replaced: Vec::new() });
    let mut table = TABLE.lock();
    let (seen, mut declarations) = (table.newest, inventory::iter::<PropertyDeclaration>.into_iter().peekable());
    table.newest = declarations.peek().copied();
    for declaration in declarations.take_while(|next| !seen.is_some_and(|seen| ptr::eq(seen, *next))) {
        let PropertyDeclaration { class, is_class_property, name, value, attributes } = *declaration;
        table.insert((class.address(), is_class_property), Property::typed(name, value, attributes));
    }
    table
}

impl Table {
    fn insert(&mut self, owner: Owner, property: Property) -> &'static Property {
        let property = &*Box::leak(Box::new(property));
        self.replaced.extend(self.properties.entry(owner).or_default().insert(property.name(), property));
        property
    }

    /// A metaclass does not inherit the root class's properties, which describe instances.
    fn find(&self, class: &Class, name: &str) -> Option<(Owner, &'static Property)> {
        let mut owners = class.ancestors().take_while(|above| above.is_metaclass() == class.is_metaclass()).map(owner);
        owners.find_map(|owner| Some((owner, *self.properties.get(&owner)?.get(name)?)))
    }
}

/// Gives the class its own record, which may hide an inherited one.
pub(crate) fn insert(class: &Class, property: Property) -> &'static Property {
    table().insert(owner(class), property)
}

impl Class {
    /// The class's own properties, by name. The metaclass lists the class properties.
    pub fn properties(&self) -> Vec<&'static Property> {
        table().properties.get(&owner(self)).map(|own| own.values().copied().collect()).unwrap_or_default()
    }

    /// The nearest property with this name, in this class or a superclass.
    pub fn property(&self, name: &str) -> Option<&'static Property> {
        table().find(self, name).map(|(_, property)| property)
    }

    /// Describes a property by its attribute string. This makes no accessor or ivar, as
    /// [`ClassPair::add_property`](crate::ClassPair::add_property) does.
    ///
    /// # Errors
    /// If the class has or inherits a property of that name, or the name could not be a key.
    pub fn add_property_record(&self, name: &str, attributes: &str) -> Result<&'static Property, Error> {
        require_valid_name(name).and_then(|()| self.require_not_generated())?;
        let mut table = table();
        if table.find(self, name).is_some() {
            let message = format!("{self} already has a property named `{name}`; use `replace_property_record`");
            return Err(Error::new(ErrorKind::Conflict, message));
        }
        Ok(table.insert(owner(self), Property::new(name, attributes)))
    }

    /// Gives a property other attributes, in whichever superclass has it, or else adds it. Its accessors stay.
    ///
    /// # Errors
    /// If the name could not be a key.
    pub fn replace_property_record(&self, name: &str, attributes: &str) -> Result<&'static Property, Error> {
        require_valid_name(name).and_then(|()| self.require_not_generated())?;
        let mut table = table();
        let owner = table.find(self, name).map_or_else(|| owner(self), |(owner, _)| owner);
        Ok(table.insert(owner, Property::new(name, attributes)))
    }
}
