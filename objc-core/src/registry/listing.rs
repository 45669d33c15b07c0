//! Listing classes.

use super::{lock, register_late_classes};
use crate::error::OrRaise;
use crate::object::{Class, Flags};

impl Class {
    /// Every registered class, by name, without the metaclasses and the subclasses generated for hooks and observers.
    ///
    /// ```
    /// # use objc_core::prelude::*;
    /// #[objc_protocol]
    /// trait Exporter {}
    ///
    /// #[objc_class]
    /// struct PdfExporter;
    ///
    /// #[objc_class]
    /// impl Exporter for PdfExporter {}
    ///
    /// let mut plug_ins = Class::all();
    /// plug_ins.retain(|class| class.conforms_to(<dyn Exporter>::protocol()));
    /// assert_eq!(plug_ins, [PdfExporter::class()]);
    /// ```
    pub fn all() -> Vec<&'static Class> {
        register_late_classes().or_raise();
        listed(lock().named_classes())
    }

    /// The direct subclasses, by name, without generated ones. A class lists classes and a metaclass metaclasses.
    pub fn subclasses(&self) -> Vec<&'static Class> {
        register_late_classes().or_raise();
        let mut runtime = lock();
        runtime.realize_subclasses(self);
        let is_listed = |class: &&Class| {
            let hidden = Flags::UNREGISTERED | Flags::DISPOSED | Flags::PROTOCOL | Flags::HIDDEN;
            class.is_metaclass() == self.is_metaclass() && !class.instance_class().has(hidden)
        };
        listed(runtime.tables(self).subclasses.iter().copied().filter(is_listed).collect())
    }
}

/// A generated class is left out: it takes no instances, and would pass for a plug-in of whatever its superclass is.
fn listed(mut classes: Vec<&'static Class>) -> Vec<&'static Class> {
    classes.retain(|class| !class.instance_class().has(Flags::GENERATED));
    classes.sort_by_key(|class| (class.name(), class.declared().map(|storage| storage.declaration.location)));
    classes
}
