//! Finding protocols by name, and which class adopts which.

use std::sync::OnceLock;

use super::{Protocol, Runtime, current, lock, register_late_classes, register_pending_classes, with_adopted};
use crate::error::{Error, ErrorKind, OrRaise};
use crate::hash::HashSet;
use crate::object::{Blueprint, Class, Flags, InstanceLayout};
use crate::upcalls;

/// The protocols of one class itself.
#[derive(Default)]
struct Adopted {
    direct: Vec<&'static Protocol>,
    /// Those, and all that they adopt.
    all: HashSet<&'static Protocol>,
}

impl Runtime {
    /// Adds to the protocols that the class adopts directly.
    pub(crate) fn adopt(&mut self, class: &Class, protocol: &'static Protocol) {
        let adopted = self.tables(class).attachment::<Adopted>();
        if !(adopted.all.contains(protocol) && adopted.direct.contains(&protocol)) {
            adopted.direct.push(protocol);
            adopted.all.extend(with_adopted([protocol]));
        }
    }

    /// Takes back an adoption that a plug-in has declared.
    pub(super) fn disown(&mut self, class: &'static Class, protocol: &'static Protocol) {
        let adopted = self.tables(class).attachment::<Adopted>();
        adopted.direct.retain(|direct| *direct != protocol);
        adopted.all = with_adopted(adopted.direct.clone()).collect();
        for below in self.descendants(class) {
            with_adopted([protocol]).for_each(|lost| below.forget_conformance(lost));
        }
    }

    /// Whether the class itself adopts `protocol`, or one that adopts it.
    pub(crate) fn adopts(&mut self, class: &Class, protocol: &'static Protocol) -> bool {
        self.tables(class).existing_attachment::<Adopted>().is_some_and(|adopted| adopted.all.contains(protocol))
    }

    /// The protocols that the class itself adopts directly.
    pub(crate) fn adopted_by(&mut self, class: &Class) -> Vec<&'static Protocol> {
        self.tables(class).existing_attachment::<Adopted>().map(|adopted| adopted.direct.clone()).unwrap_or_default()
    }

    /// Names the protocol that `make` gives, unless the name is taken.
    pub(crate) fn claim_protocol_name(
        &mut self,
        name: &str,
        make: impl FnOnce() -> &'static Protocol,
    ) -> Result<&'static Protocol, Error> {
        if self.protocols.contains_key(name) {
            return Err(Error::new(ErrorKind::Conflict, format!("there already is a protocol named `{name}`")));
        }
        let protocol = make();
        self.protocols.insert(protocol.name(), vec![protocol]);
        Ok(protocol)
    }

    /// The root of the Foundation that is built in.
    pub(crate) fn default_root(&mut self) -> Result<Option<&'static Class>, Error> {
        self.declarations.default_root.map(|root| self.realize(root)).transpose()
    }
}

impl Protocol {
    /// The protocol with this name.
    ///
    /// # Errors
    /// If there is none, or two have been declared with it.
    pub fn named(name: &str) -> Result<&'static Protocol, Error> {
        let find = || lock().protocols.get(name).cloned();
        register_pending_classes()?;
        let mut found = find().map_or_else(|| register_late_classes().map(|()| find().unwrap_or_default()), Ok)?;
        found.sort_by_key(|protocol| protocol.location);
        match found[..] {
            [only] => Ok(only),
            [] => Err(Error::new(ErrorKind::NotFound, format!("there is no protocol named `{name}`"))
                .suggesting(name, || lock().protocols.keys().copied().collect())),
            [first, second, ..] => {
                let message =
                    format!("several protocols are named `{name}`: at {} and at {}", first.location, second.location);
                Err(Error::new(ErrorKind::Conflict, message))
            }
        }
    }

    /// Every protocol, by name.
    pub fn all() -> Vec<&'static Protocol> {
        register_late_classes().or_raise();
        let mut all: Vec<_> = lock().protocols.values().flatten().copied().collect();
        all.sort_by_key(|protocol| (protocol.name(), protocol.location));
        all
    }
}

/// The class of protocol objects.
pub(crate) fn protocol_class() -> &'static Class {
    static CLASS: OnceLock<&'static Class> = OnceLock::new();
    CLASS.get().copied().unwrap_or_else(|| {
        let mut runtime = current();
        // While a Foundation is awaited the class has no superclass, but it has the lineage that it will need.
        let root = if upcalls::is_foundation_awaited() { None } else { runtime.default_root().or_raise() };
        let declared = runtime.declarations.default_root.filter(|_| root.is_none());
        *CLASS.get_or_init(|| {
            let instance_layout =
                root.map_or_else(|| &*Box::leak(Box::new(InstanceLayout::new(None))), Class::instance_layout);
            let flags = Flags::PROTOCOL | Flags::UNCOUNTED | Flags::THREAD_SAFE;
            let blueprint = Blueprint { name: "Protocol", superclass: root, instance_layout, flags, declared };
            // SAFETY: it has the instance layout of a root, which has no fields.
            let class = unsafe { runtime.build(blueprint) };
            runtime.under_root.push(class);
            class
        })
    })
}
