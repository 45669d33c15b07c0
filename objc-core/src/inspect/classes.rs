//! Listing classes and what they hold, and disposing of one.

use crate::dispatch::Method;
use crate::dynamic::Protocol;
use crate::error::{Error, ErrorKind, OrRaise};
use crate::object::{Class, Flags};
use crate::runtime::{self, Runtime, catch_up};
use crate::sync::MutexGuard;

/// A field of a declared class, or an ivar of one made at run time.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IvarInfo {
    /// Its name.
    pub name: &'static str,
    /// Its distance in bytes from the start of the object.
    pub offset: usize,
    /// Its size in bytes.
    pub size: usize,
    /// The name of its Rust type.
    pub rust_type: String,
    /// Its Objective-C type encoding, looking through a `Cell`; `?` for a type that C does not have.
    pub type_encoding: String,
}

#[track_caller]
fn current_runtime() -> MutexGuard<'static, Runtime> {
    catch_up().or_raise();
    runtime::lock()
}

fn by_name(mut classes: Vec<&'static Class>) -> Vec<&'static Class> {
    classes.sort_by_key(|class| (class.name(), class.declared().map(|storage| storage.declaration.location)));
    classes
}

impl Class {
    /// Every registered class, without the metaclasses, by name.
    pub fn all() -> Vec<&'static Class> {
        by_name(current_runtime().named_classes())
    }

    /// The direct subclasses, by name. A class lists classes and a metaclass metaclasses.
    pub fn subclasses(&self) -> Vec<&'static Class> {
        let mut runtime = current_runtime();
        runtime.realize_subclasses(self);
        let is_listed = |class: &&Class| {
            let hidden = Flags::UNREGISTERED | Flags::DISPOSED | Flags::PROTOCOL;
            class.is_metaclass() == self.is_metaclass() && !class.instance_class().has(hidden)
        };
        by_name(runtime.tables(self).subclasses.iter().copied().filter(is_listed).collect())
    }

    /// The class's own methods, its categories' included, by selector. The metaclass lists the class methods.
    pub fn methods(&self) -> Vec<Method> {
        let (class, mut runtime) = (self.immortal(), current_runtime());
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
            type_encoding: crate::method::encoding_of_scalar_cell(ivar.storage.id()),
        });
        declared.chain(added).collect()
    }

    /// The protocols that the class itself adopts, by name.
    pub fn protocols(&self) -> Vec<&'static Protocol> {
        let mut protocols = current_runtime().tables(self.instance_class()).protocols.clone();
        protocols.sort_by_key(|protocol| protocol.name());
        protocols
    }

    /// Retires a class made at run time: its name is free again, its associated values are dropped, and it takes no
    /// new instances or subclasses. Existing instances and references to it keep working, so its memory stays.
    ///
    /// # Errors
    /// If it is declared, a metaclass, generated or already disposed of, or has a subclass that is none of these.
    pub fn dispose(&self) -> Result<(), Error> {
        let attempt = |error: Error| error.during(format_args!("cannot dispose of {self}"));
        let refuse = |reason: String| Err(attempt(Error::new(ErrorKind::Unsupported, reason)));
        let mut runtime = current_runtime();
        self.require_open().map_err(attempt)?;
        if self.declared().is_some() {
            return refuse("it is declared in Rust".into());
        }
        let below = runtime.tables(self).subclasses.clone();
        let (generated, others): (Vec<_>, Vec<_>) = below.into_iter().partition(|class| class.has(Flags::GENERATED));
        if let Some(subclass) =
            others.iter().find(|class| !class.has(Flags::METACLASS | Flags::DISPOSED | Flags::UNREGISTERED))
        {
            return refuse(format!("{subclass} inherits from it"));
        }
        for class in generated.into_iter().chain([self.immortal()]) {
            class.set(Flags::DISPOSED);
            runtime.release_name(class);
        }
        drop(runtime);
        self.clear_associated();
        self.isa().clear_associated();
        Ok(())
    }
}
