//! Retiring a class that was made at run time.

use crate::error::{Error, ErrorKind};
use crate::object::{Class, Flags};
use crate::registry::{self, register_pending_classes};

impl Class {
    /// Retires a class made at run time: its name is free again, its associated values are dropped, and it takes no
    /// new instances or subclasses. Existing instances and references to it keep working, so its memory stays.
    ///
    /// # Errors
    /// If it is declared, a metaclass, generated or already disposed of, or has a subclass that is none of these.
    pub fn dispose(&self) -> Result<(), Error> {
        let attempt = |error: Error| error.during(format_args!("cannot dispose of {self}"));
        let refuse = |reason: String| Err(attempt(Error::new(ErrorKind::Unsupported, reason)));
        register_pending_classes()?;
        let mut runtime = registry::lock();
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
