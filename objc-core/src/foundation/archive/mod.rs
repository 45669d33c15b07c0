//! Saving an object graph by its properties, and making it again. `docs/saving.md` describes the format.

pub(crate) mod fields;
mod format;
mod load;
mod node;
pub(crate) mod restorable;
mod save;
mod schema;
mod trail;

use std::borrow::Cow;
use std::fmt;

use crate::error::Error;
use crate::object::{AnyObject, Class, Id, ObjectType};
use node::Node;

/// An object and all that it leads to, as plain data that any self-describing serde format can write and read.
///
/// ```
/// # use objc_core::{Archive, prelude::*};
/// # use std::cell::RefCell;
/// #[objc_class]
/// #[derive(Default)]
/// struct Note {
///     #[objc_property]
///     text: RefCell<String>,
/// }
///
/// let note = Note::new();
/// note.set_text("Buy milk".into());
/// let json = serde_json::to_string(&Archive::of(&note)?)?;
///
/// let copy: Id<Note> = serde_json::from_str::<Archive>(&json)?.restore(&[Note::class()])?;
/// assert_eq!(copy.text(), "Buy milk");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Archive {
    /// The root first.
    objects: Vec<Entry>,
}

#[derive(Clone, PartialEq)]
struct Entry {
    class: Cow<'static, str>,
    properties: Vec<(Cow<'static, str>, Node)>,
}

impl Archive {
    /// Takes the properties of `root`, and of every object that they hold strongly.
    ///
    /// # Errors
    /// If a property that is not `transient` cannot be saved, or an object could not be made again. The error names the
    /// property by its path from the root.
    pub fn of(root: &AnyObject) -> Result<Self, Error> {
        save::save(root)
    }

    /// Makes the objects again, and returns the root. Each must be of one of the `allowed` classes, exactly.
    ///
    /// # Errors
    /// If a class is not allowed, a property is unknown or of another type, one without a default is missing, a
    /// reference leads nowhere, or the root is not a `T`. The error has the path from the root, and no object is left.
    pub fn restore<T: ObjectType + ?Sized>(&self, allowed: &[&Class]) -> Result<Id<T>, Error> {
        load::load(self, allowed)
    }
}

impl fmt::Debug for Archive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Archive").field("root", &self.objects[0].class).field("objects", &self.objects.len()).finish()
    }
}
