//! What C can ask about a protocol. `objc-core` has no place for its properties or extended encodings.

use std::ffi::CStr;

use objc_core::{Property, Protocol, Sel};

use super::members::Members;
use crate::c::{CSel, Text};
use crate::types::Types;

/// Which of a protocol's four lists of methods, or of properties, a member is in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Kind {
    pub(crate) is_required: bool,
    pub(crate) is_instance: bool,
}

impl Kind {
    /// From two of C's `BOOL`s.
    pub(super) fn new(is_required: u8, is_instance: u8) -> Self {
        Self { is_required: is_required != 0, is_instance: is_instance != 0 }
    }

    fn index(self) -> usize {
        usize::from(self.is_required) * 2 + usize::from(self.is_instance)
    }
}

#[derive(Clone, Copy)]
pub(super) struct MethodTypes {
    pub(super) plain: &'static Types,
    /// With class names and block signatures.
    pub(super) extended: Option<&'static CStr>,
}

/// A protocol's own members, and the protocols that it adopts.
#[derive(Default)]
pub(crate) struct ProtocolContents {
    pub(crate) adopted: Vec<&'static Protocol>,
    pub(super) methods: Members<(Kind, Sel), MethodTypes>,
    /// By [`Kind::index`]. Few protocols have any.
    properties: Option<Box<[Members<&'static str, &'static Property>; 4]>>,
}

impl ProtocolContents {
    /// What a protocol from Rust has to show, which is no properties.
    pub(super) fn of_rust(protocol: &Protocol) -> Self {
        let methods = protocol.methods().into_iter().map(|method| {
            let kind = Kind { is_required: method.is_required(), is_instance: !method.is_class_method() };
            let plain = Types::of_signature(method.signature());
            ((kind, method.selector()), MethodTypes { plain, extended: Some(plain.text) })
        });
        Self { adopted: protocol.protocols().into(), methods: methods.collect(), properties: None }
    }

    /// The plain encoding is the one that `selector` carries or, failing that, `extended_types`.
    pub(crate) fn add_method(&mut self, kind: Kind, selector: CSel, extended_types: Text<'static>) {
        let extended = extended_types.get();
        let plain = Types::of(selector.types().or(extended).unwrap_or_default());
        if let Some(selector) = selector.get() {
            self.methods.push((kind, selector), MethodTypes { plain, extended });
        }
    }

    pub(crate) fn add_property(&mut self, kind: Kind, property: &'static Property) {
        self.properties.get_or_insert_default()[kind.index()].push(property.name(), property);
    }

    pub(super) fn property(&mut self, kind: Kind, name: &str) -> Option<&'static Property> {
        self.properties.as_mut()?[kind.index()].find(name)
    }

    pub(super) fn properties(&self, kind: Kind) -> Vec<&'static Property> {
        self.properties.iter().flat_map(|lists| lists[kind.index()].values()).collect()
    }

    /// Whether the two adopt the same protocols and have the same methods, in any order.
    pub(super) fn has_methods_of(&mut self, other: &Self) -> bool {
        self.adopted == other.adopted
            && self.methods.iter().count() == other.methods.iter().count()
            && other
                .methods
                .iter()
                .all(|(key, types)| self.methods.find(&key).is_some_and(|own| own.plain.text == types.plain.text))
    }
}
