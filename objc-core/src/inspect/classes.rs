//! Listing what a class holds.

use crate::method::Method;
use crate::object::{Class, Flags};
use crate::registry::{self, Protocol};

/// A field of a declared class, or an ivar of one made at run time.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct IvarInfo {
    name: &'static str,
    offset: usize,
    size: usize,
    rust_type: String,
    type_encoding: String,
}

impl IvarInfo {
    /// Its name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Its distance in bytes from the start of the object.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// Its size in bytes.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The name of its Rust type.
    pub fn type_name(&self) -> &str {
        &self.rust_type
    }

    /// Its Objective-C type encoding, looking through a `Cell`; `?` for a type that C does not have.
    pub fn type_encoding(&self) -> &str {
        &self.type_encoding
    }
}

impl Class {
    /// The class's own methods, its categories' included, by selector. The metaclass lists the class methods.
    pub fn methods(&self) -> Vec<Method> {
        let (class, mut runtime) = (self.immortal(), registry::current());
        // All that a generated class has is its hooks.
        let own = runtime.tables(class).methods.iter().filter_map(|(selector, entry)| {
            Some(Method::new(class, *selector, entry.body.or(entry.hooks.filter(|_| class.has(Flags::GENERATED)))?))
        });
        let mut methods: Vec<_> = own.collect();
        methods.sort_by_key(|method| method.selector().name());
        methods
    }

    /// The class's own fields or ivars, in order.
    pub fn ivars(&self) -> Vec<IvarInfo> {
        let fields = self.declared().map(|storage| (storage.declaration.fields)()).unwrap_or_default();
        let declared = fields.into_iter().map(|field| IvarInfo {
            name: field.name,
            offset: field.offset,
            size: field.size,
            rust_type: field.rust_type,
            type_encoding: field.encoding,
        });
        let added = self.own_ivars().iter().map(|ivar| IvarInfo {
            name: &ivar.name,
            offset: ivar.offset,
            size: ivar.storage.layout().size(),
            rust_type: ivar.storage.rust_type(),
            type_encoding: crate::marshal::encoding_of_scalar_cell(ivar.storage.id()),
        });
        declared.chain(added).collect()
    }

    /// The protocols that the class itself adopts, by name.
    pub fn protocols(&self) -> Vec<&'static Protocol> {
        let mut protocols = registry::current().adopted_by(self.instance_class());
        protocols.sort_by_key(|protocol| protocol.name());
        protocols
    }
}
