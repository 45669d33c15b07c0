//! The declarations of one version of a plug-in, which are kept from the runtime until they are accepted whole.

use std::cell::Cell;
use std::ptr;

use super::{Declaration, MethodBlock, PropertyDeclaration, Protocol, Source};
use crate::hash::HashMap;
use crate::images;
use crate::method::MessageName;
use crate::object::{Class, StaticClass};
use crate::sync::Defer;

thread_local! {
    /// What has been announced since this thread began to open a plug-in.
    static HELD: Cell<Option<Vec<&'static Declaration>>> = const { Cell::new(None) };
}

/// Says whether the declaration comes from a plug-in that is being opened, and has been held for that.
pub(super) fn intercept(declaration: &'static Declaration) -> bool {
    // Whoever else opens a plug-in may close it too.
    if let Declaration::Plugin(_) = declaration {
        images::pin(ptr::from_ref(declaration).addr());
    }
    let Some(mut held) = HELD.take() else { return false };
    // Two versions may give different types one `TypeId`. Those that methods name are compared, and report themselves.
    if !matches!(declaration, Declaration::Type(_)) {
        held.push(declaration);
    }
    HELD.set(Some(held));
    true
}

#[derive(Default)]
pub(crate) struct Image {
    /// Each after its superclass. Those that only name an Objective-C class are left out.
    pub(crate) classes: Vec<&'static StaticClass>,
    pub(crate) blocks: Vec<&'static MethodBlock>,
    pub(crate) protocols: Vec<&'static Protocol>,
    pub(super) properties: Vec<&'static PropertyDeclaration>,
    /// The hash of each type's definition, by name; `None` if the library never said that it is a plug-in.
    pub(crate) types: Option<HashMap<&'static str, u64>>,
    /// Each type that this or an earlier version has had in a signature, with its hash and one such method.
    pub(super) passed_types: HashMap<&'static str, (u64, MessageName)>,
    pub(super) declarations: Vec<&'static Declaration>,
    /// Once it has been accepted, the methods of its blocks with the class of each.
    pub(super) methods: Vec<(&'static Class, &'static Source)>,
}

impl Image {
    /// Gathers what the constructors that `open` runs announce.
    pub(crate) fn opened_by<R>(open: impl FnOnce() -> R) -> (R, Self) {
        let mut outer = HELD.replace(Some(Vec::new()));
        let _restore = Defer(move || HELD.set(outer.take()));
        let opened = open();
        let mut image = Self { declarations: HELD.take().unwrap_or_default(), ..Self::default() };
        for declaration in &image.declarations {
            match declaration {
                Declaration::Class(class) if !class.declaration.is_foreign => image.classes.push(class),
                Declaration::Methods(block) => image.blocks.push(block),
                Declaration::Protocol(protocol) => image.protocols.push(protocol),
                Declaration::Property(property) => image.properties.push(property),
                Declaration::Plugin(plugin) => image.types.get_or_insert_default().extend(plugin.types.iter().copied()),
                _ => {}
            }
        }
        image.classes.sort_by_cached_key(|class| (class.height(), class.declaration.name));
        (opened, image)
    }

    /// The hash of the definition of the type with this name.
    pub(super) fn definition_of(&self, name: &str) -> Option<u64> {
        self.types.as_ref()?.get(name).copied()
    }
}
