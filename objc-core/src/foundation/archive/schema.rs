//! Which properties of a class are saved, and how each is read and put back.

use super::node::Node;
use super::restorable::{FieldName, GivenFields, Restorer};
use crate::error::{Error, ErrorKind};
use crate::foundation::kvc::accessor::Accessor;
use crate::foundation::{Caller, NSError};
use crate::hash::HashMap;
use crate::marshal::Value;
use crate::object::{AnyObject, Class, ClassType, Flags, Id};
use crate::registry::{Property, StoredField};

pub(super) struct Schema {
    pub(super) class: &'static Class,
    /// By name.
    pub(super) properties: Vec<Saved>,
    restorer: Option<&'static Restorer>,
}

pub(super) struct Saved {
    pub(super) property: &'static Property,
    /// Without one, it goes through its accessors.
    pub(super) field: Option<&'static StoredField>,
    /// Its field has no default.
    pub(super) is_required: bool,
}

impl Schema {
    pub(super) fn of(class: &'static Class) -> Result<Self, Error> {
        class.require_open()?;
        if class.has(Flags::HAS_OBJC) || class.is_subclass_of(NSError::class()) {
            return Err(unsupported(format!("the state of {class} is not in properties that Rust can reach")));
        }
        let restorer =
            class.ancestors().find_map(Class::declared).and_then(|declared| declared.newest().declaration.restorer);
        let restorer = restorer.and_then(|restorer| (restorer as &dyn std::any::Any).downcast_ref::<Restorer>());
        let mut required = Vec::new();
        restorer.inspect(|restorer| (restorer.fields_without_default)(&mut required));

        // The nearest of each name, but one that has a field before one that only overrides its getter.
        let mut all: Vec<_> = class.ancestors().flat_map(Class::properties).collect();
        all.sort_by_key(|property| (property.name(), property.attribute("V").is_none()));
        all.dedup_by_key(|property| property.name());
        let mut properties = Vec::new();
        for property in all.into_iter().filter(|property| !property.is_transient()) {
            let field = property.extras().field.as_ref();
            let is_required = required.extract_if(.., |name| Some(*name) == field.map(name_of)).count() > 0;
            match (field, property.attribute("V"), property.is_readonly()) {
                (None, Some(_), true) => {
                    let name = property.name();
                    let message = format!("`{name}` of {class} has `get_with` and no setter; mark it `transient`");
                    return Err(unsupported(message));
                }
                (None, None, true) => {}
                _ => properties.push(Saved { property, field, is_required }),
            }
        }
        match required.first() {
            Some((_, field)) => {
                Err(unsupported(format!("the field `{field}` of {class} is not saved, and has no default")))
            }
            None => Ok(Self { class, properties, restorer }),
        }
    }

    /// `None` if it is transient.
    pub(super) fn property(&self, name: &str) -> Result<Option<&Saved>, Error> {
        match self.properties.binary_search_by_key(&name, |saved| saved.property.name()) {
            Ok(index) => Ok(Some(&self.properties[index])),
            Err(_) if self.class.property(name).is_some_and(Property::is_transient) => Ok(None),
            Err(_) => {
                let known: Vec<_> = self.properties.iter().map(|saved| saved.property.name()).collect();
                let error = Error::new(ErrorKind::NotFound, format!("{} saves no such property", self.class));
                Err(error.suggesting(name, move || known.clone()))
            }
        }
    }

    pub(super) fn instantiate(&self, given: GivenFields) -> Result<Id<AnyObject>, Error> {
        self.restorer.map_or_else(|| self.class.instantiate(), |restorer| (restorer.instantiate)(self.class, given))
    }
}

pub(super) fn name_of(field: &StoredField) -> FieldName {
    (field.class, field.name)
}

pub(super) fn unsupported(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Unsupported, message)
}

impl Saved {
    /// Whether the object cannot be made before its value.
    pub(super) fn comes_first(&self) -> bool {
        self.is_required || self.field.is_some_and(|field| field.store.is_none())
    }

    pub(super) fn read(&self, object: &AnyObject) -> Result<Value, Error> {
        match self.field {
            Some(field) => (field.read)(object).ok_or_else(|| unsupported("its value cannot be copied")),
            None => object.value_for_key(self.property.name()),
        }
    }

    /// No validator runs: it may refuse what the program itself once stored.
    pub(super) fn write(&self, object: &AnyObject, value: Value) -> Result<(), Error> {
        let name = self.property.name();
        if let Some(field) = self.field {
            // A constructed object may observe itself.
            return field.store.map_or(Ok(()), |store| object.change_known_key(name, || store(object, value)));
        }
        let setter = Accessor::setter(Caller::RUST, object, name)?;
        let setter = setter.ok_or_else(|| unsupported("it has no setter"))?;
        let value = setter.value_type().hold(value)?;
        // A setter that only converts from other properties, which are restored by now, could round them.
        let is_there = value.value().zip(self.read(object).ok()).is_some_and(|(new, old)| new.is_surely(&old));
        if is_there { Ok(()) } else { setter.write(object, value) }
    }
}

/// An object's properties as the archive has them.
pub(super) type Fields<'a> = Vec<(&'a Saved, &'a Node)>;

/// The objects, each after those that it cannot be made without. Fails with one that needs itself.
pub(super) fn construction_order(objects: &[Fields<'_>]) -> Result<Vec<usize>, (usize, &'static str)> {
    let (mut needs, mut needed_by) = (vec![0_usize; objects.len()], HashMap::<usize, Vec<usize>>::default());
    let each_need = |index: usize, visit: &mut dyn FnMut(usize, &'static str)| {
        for (saved, node) in objects[index].iter().filter(|(saved, _)| saved.comes_first()) {
            node.each_reference(None, &mut |needed, _| visit(needed, saved.property.name()));
        }
    };
    for (index, count) in needs.iter_mut().enumerate() {
        each_need(index, &mut |needed, _| {
            *count += 1;
            needed_by.entry(needed).or_default().push(index);
        });
    }
    let (mut order, mut done) = (Vec::from_iter((0..objects.len()).filter(|index| needs[*index] == 0)), 0);
    while let Some(made) = order.get(done).copied() {
        done += 1;
        for waiting in needed_by.remove(&made).unwrap_or_default() {
            needs[waiting] -= 1;
            order.extend((needs[waiting] == 0).then_some(waiting));
        }
    }
    let Some(stuck) = needs.iter().position(|count| *count > 0) else { return Ok(order) };
    let mut property = "";
    each_need(stuck, &mut |needed, name| property = if needs[needed] > 0 { name } else { property });
    Err((stuck, property))
}

pub(super) fn needs_itself() -> Error {
    let message = "it leads into a cycle in which no link can be set later; make one a cell that has a default";
    Error::new(ErrorKind::Cycle, message)
}
