//! Comparing the types of two versions of a plug-in. The compiler gives a type the same `TypeId` whatever its fields.

use super::image::Image;
use crate::error::{Error, ErrorKind};
use crate::hash::HashMap;
use crate::method::MessageName;
use crate::object::{Class, StaticClass};

/// The classes whose fields are as they were, by the addresses of their new declarations.
pub(super) type Kept = HashMap<usize, &'static Class>;

/// Among the definitions, the name of the hash of all the crates that are not shared.
const OTHER_CRATES: &str = "::";

impl Image {
    /// A class is kept if all that the macros can see of its fields is the same, and its superclass is the same class.
    pub(super) fn kept_classes(&self, old: &Image) -> Kept {
        let earlier: HashMap<_, _> = old.classes.iter().map(|class| (class.declaration.name, *class)).collect();
        let mut kept = Kept::default();
        for class in &self.classes {
            let Some((earlier, built)) = earlier.get(class.declaration.name).and_then(|own| Some((*own, own.built()?)))
            else {
                continue;
            };
            let superclass =
                class.declaration.superclass.and_then(|above| kept.get(&above.address()).copied().or(above.built()));
            let is_as_before = superclass == earlier.declaration.superclass.and_then(StaticClass::built)
                && superclass.is_some() == class.declaration.superclass.is_some()
                && shape(old, earlier) == shape(self, class);
            if is_as_before {
                kept.insert(class.address(), built);
            }
        }
        kept
    }

    /// Adds the plug-in's types that its methods pass to those of the versions before. An object's class is checked as
    /// it passes, so objects do not count.
    pub(super) fn note_passed_types(&mut self, old: &Self) {
        let mut passed = old.passed_types.clone();
        for (class, source) in &self.methods {
            let signature = source.method.implementation.signature();
            let method = MessageName(source.owner(class).unwrap_or(class), source.method.selector());
            for written in signature
                .parameters()
                .iter()
                .copied()
                .chain([signature.result()])
                .filter(|written| !written.is_object())
            {
                let name = written.to_string();
                let own = words(&name).chain(self.names_other_crate(&name).then_some(OTHER_CRATES));
                let own = own.filter_map(|word| self.types.as_ref()?.get_key_value(word));
                passed.extend(own.map(|(name, definition)| (*name, (*definition, method))));
            }
        }
        self.passed_types = passed;
    }

    /// Whether a path in the type's name starts at a crate that is neither the plug-in nor shared.
    fn names_other_crate(&self, type_name: &str) -> bool {
        let paths = type_name.split(|character: char| !(character.is_alphanumeric() || "_:".contains(character)));
        paths.filter_map(|path| path.get(..path.find("::")? + 2)).any(|root| self.definition_of(root).is_none())
    }

    /// Old code lives on, in hooks and in classes that are replaced, and a message could not tell its types from new
    /// ones.
    pub(super) fn require_same_passed_types(&self, new: &Self) -> Result<(), Error> {
        let changed =
            self.passed_types.iter().filter(|(name, (was, _))| new.definition_of(name).is_some_and(|now| now != *was));
        changed.min_by_key(|(name, _)| **name).map_or(Ok(()), |(name, (_, method))| {
            let message = match *name {
                OTHER_CRATES => format!(
                    "a dependency has changed, and {method} has passed another crate's type; start the program again"
                ),
                _ => format!(
                    "`{name}` has changed, and {method} has passed it; rename the type, or start the program again"
                ),
            };
            Err(Error::new(ErrorKind::TypeMismatch, message))
        })
    }
}

fn shape(image: &Image, class: &StaticClass) -> impl PartialEq + use<> {
    let own = &class.declaration;
    let (path, fields) = ((own.rust_name)(), (own.fields)());
    let paths = fields.iter().map(|field| field.rust_type.as_str()).chain(path.rsplit("::").next());
    // A class that a `macro_rules!` declares has no definition of its own in the source, but its fields' types may.
    let definitions: Vec<_> = paths.flat_map(words).map(|name| image.definition_of(name)).collect();
    (own.layout, own.thread_safe, own.needs_drop, definitions, fields)
}

fn words(type_name: &str) -> impl Iterator<Item = &str> {
    type_name.split(|character: char| !(character.is_alphanumeric() || character == '_'))
}
