//! Disposing of a class.

use crate::error::Error;
use crate::object::Class;
use crate::registry::{self, register_pending_classes};
use crate::sync::Defer;

impl Class {
    /// Ends a class made at run time: its name is free again, its associated values are dropped, and it takes no new
    /// instances or subclasses.
    ///
    /// Existing instances keep working. Once the last has gone, the class's methods and hooks are dropped, and a
    /// reference to it answers only what it inherits.
    ///
    /// # Errors
    /// If it is declared, a metaclass, generated or already disposed of, or has a subclass that is none of these.
    pub fn dispose(&self) -> Result<(), Error> {
        register_pending_classes()?;
        let mut runtime = registry::lock();
        let closed = self.require_open().and_then(|()| runtime.close(self.immortal()));
        drop(runtime);
        closed.map_err(|error| error.during(format_args!("cannot dispose of {self}")))?;
        let _leave = Defer(|| self.leave_service());
        let _metaclass = Defer(|| self.isa().clear_associated());
        self.clear_associated();
        Ok(())
    }
}
