//! What a reload did to a plug-in's classes.

use crate::hash::HashMap;
use crate::object::Class;

/// What [`Plugin::reload`](super::Plugin::reload) did to the plug-in's classes. All is empty if the file was the same.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reloaded {
    /// The classes whose objects now run the new code.
    pub kept: Vec<&'static Class>,
    /// The old and the new class of each name whose fields or superclass have changed. Old objects keep the old code.
    pub replaced: Vec<(&'static Class, &'static Class)>,
    /// The classes that the last version lacked.
    pub added: Vec<&'static Class>,
    /// The classes that this version lacks. They lose their names, and their objects keep the old code.
    pub removed: Vec<&'static Class>,
}

impl Reloaded {
    pub(super) fn between(before: &[&'static Class], after: &[&'static Class]) -> Self {
        let (mut left, mut reloaded): (HashMap<_, _>, _) =
            (before.iter().map(|class| (class.name(), *class)).collect(), Self::default());
        for &class in after {
            match left.remove(class.name()) {
                Some(old) if old == class => reloaded.kept.push(class),
                Some(old) => reloaded.replaced.push((old, class)),
                None => reloaded.added.push(class),
            }
        }
        reloaded.removed.extend(before.iter().filter(|class| left.contains_key(class.name())));
        reloaded
    }
}
