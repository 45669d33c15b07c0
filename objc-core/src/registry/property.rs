//! A property's record: a name and an attribute string, from which all else is read.

use std::hash::{Hash, Hasher};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::{fmt, ptr};

use super::{PropertyDeclaration, PropertyExtras};
use crate::error::{Error, ErrorKind};
use crate::marshal::TypeInfo;
use crate::selector::Sel;

/// What a class says about one of its properties. It never changes and is never freed.
///
/// # Declaring one
/// `#[objc_property]` on a field `age` of an `#[objc_class]` struct gives the methods `age` and `set_age` (selectors
/// `age` and `setAge:`) and the [`Key`](crate::Key) `AGE`, all as visible as the struct. The field is a `Cell`,
/// `RefCell`, `Mutex`, `RwLock` or atomic; any other is read-only. One that holds a [`Weak<T>`](crate::Weak) gives
/// and takes `Option<Id<T>>`.
///
/// On a getter in an `#[objc_class]` block it declares a computed property, which a method `set_age` in the same block
/// makes writable. Without `&self` that is a class property.
///
/// | Option | Meaning |
/// |---|---|
/// | `readonly` | No setter |
/// | `private_setter` | Only the class's module can call the Rust setter; messages and keys still reach it |
/// | `copy` | The setter stores a [copy](crate::Copying) of an object |
/// | `name = "URL"` | The key, if not the camel-cased name |
/// | `getter = isOn`, `setter = turn:` | Other selectors |
/// | `get_with = Self::read`, `set_with = Self::write` | A function or closure as the body of a field's accessor |
/// | `depends_on = ["width", "frame.height"]` | Key paths whose changes are also changes of this property |
/// | `validate = Self::check` | A `fn(&Self, T) -> Result<T, E>` that checks or coerces a value before a set by key |
/// | `transient` | It is left out when its object is saved |
///
/// ```
/// # use objc_core::prelude::*;
/// # use std::cell::Cell;
/// #[objc_class]
/// struct Lamp {
///     #[objc_property(getter = isOn)]
///     on: Cell<bool>,
/// }
///
/// let on = Lamp::class().property("on").unwrap();
/// assert_eq!(on.attributes(), "TC,N,GisOn,Von");
/// assert_eq!((on.getter(), on.setter()), (sel!(isOn), Some(sel!(setOn:))));
/// ```
pub struct Property {
    name: Box<str>,
    attributes: Box<str>,
    rust_type: Option<&'static TypeInfo>,
    declaration: Option<&'static PropertyDeclaration>,
}

impl Property {
    pub(crate) fn new(name: &str, attributes: &str) -> Self {
        Self { name: name.into(), attributes: attributes.into(), rust_type: None, declaration: None }
    }

    /// `rest` is the attributes that do not depend on the type, each after a comma.
    pub(crate) fn typed(name: &str, rust_type: &'static TypeInfo, rest: &str) -> Self {
        let encoding = rust_type.type_encoding();
        let class = rust_type.object.and_then(|slot| {
            let protocol = || slot.class.protocol_name().map(|protocol| format!("\"<{protocol}>\""));
            slot.class.class_name().map(|class| format!("\"{class}\"")).or_else(protocol)
        });
        let class = class.unwrap_or_default();
        let is_strong = encoding == "@" && !matches!(rest.split(',').nth(1), Some("R" | "C" | "W"));
        let attributes = format!("T{encoding}{class}{}{rest}", if is_strong { ",&" } else { "" });
        Self { rust_type: Some(rust_type), ..Self::new(name, &attributes) }
    }

    pub(super) fn declared_by(self, declaration: &'static PropertyDeclaration) -> Self {
        Self { declaration: Some(declaration), ..self }
    }

    pub(crate) fn extras(&self) -> &'static PropertyExtras {
        self.declaration.map_or(&PropertyExtras::NONE, |declaration| &declaration.extras)
    }

    /// The name, which is its key.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The attribute string as clang writes it, such as `T@"Cat",&,N,Vpet`.
    pub fn attributes(&self) -> &str {
        &self.attributes
    }

    /// The value of one attribute, such as the ivar's name for `"V"`. That of a flag is empty.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.each_attribute().find_map(|(found, value)| (found == name).then_some(value))
    }

    pub(crate) fn each_attribute(&self) -> impl Iterator<Item = (&str, &str)> {
        let mut is_quoted = false;
        let attributes = self.attributes.split(move |c| {
            is_quoted ^= c == '"';
            c == ',' && !is_quoted
        });
        // A name longer than one character is quoted.
        attributes.filter_map(|attribute| match attribute.strip_prefix('"') {
            Some(rest) => rest.split_once('"'),
            None => Some(attribute.split_at(attribute.chars().next()?.len_utf8())),
        })
    }

    /// The type encoding, with the class of an object: `i`, or `@"Cat"`.
    pub fn type_encoding(&self) -> &str {
        self.attribute("T").unwrap_or_default()
    }

    /// The Rust type of the value, unless the property was added as an attribute string.
    pub fn rust_type(&self) -> Option<&'static TypeInfo> {
        self.rust_type
    }

    /// The getter's selector.
    pub fn getter(&self) -> Sel {
        Sel::register(self.attribute("G").unwrap_or(&self.name))
    }

    /// The setter's selector, unless the property is read-only.
    pub fn setter(&self) -> Option<Sel> {
        let usual = || Sel::register(&format!("set{}:", capitalized(&self.name)));
        (!self.is_readonly()).then(|| self.attribute("S").map_or_else(usual, Sel::register))
    }

    /// Whether it has no setter.
    pub fn is_readonly(&self) -> bool {
        self.attribute("R").is_some()
    }

    /// Whether the setter stores a copy.
    pub fn is_copy(&self) -> bool {
        self.attribute("C").is_some()
    }

    /// Whether the setter retains an object.
    pub fn is_strong(&self) -> bool {
        self.attribute("&").is_some()
    }

    /// Whether it holds its object weakly.
    pub fn is_weak(&self) -> bool {
        self.attribute("W").is_some()
    }

    /// Whether it is left out when its object is saved.
    pub fn is_transient(&self) -> bool {
        self.extras().is_transient
    }

    /// Whether the accessors are known to read and write the value whole, whatever other threads do.
    pub fn is_atomic(&self) -> bool {
        self.attribute("N").is_none()
    }
}

pub(crate) fn require_valid_property_name(name: &str) -> Result<(), Error> {
    super::require_valid_name("property", name)?;
    if name.contains(['.', ',', ':', '"']) {
        let message = format!("{name:?} cannot name a property: it holds a dot, comma, colon or quote");
        return Err(Error::new(ErrorKind::InvalidName, message));
    }
    Ok(())
}

/// A key as it stands inside a selector: `age` in `setAge:`.
pub fn capitalized(key: &str) -> String {
    let mut characters = key.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

impl UnwindSafe for Property {}
impl RefUnwindSafe for Property {}

/// Two are equal if they say the same.
impl PartialEq for Property {
    fn eq(&self, other: &Self) -> bool {
        let parts = |own: &Self| (own.rust_type.map(ptr::from_ref), own.declaration.map(ptr::from_ref));
        self.name == other.name && self.attributes == other.attributes && parts(self) == parts(other)
    }
}

impl Eq for Property {}

impl Hash for Property {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.name, &self.attributes, self.declaration.map(ptr::from_ref)).hash(state);
    }
}

impl fmt::Debug for Property {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Property").field(&self.name).field(&self.attributes).finish()
    }
}
