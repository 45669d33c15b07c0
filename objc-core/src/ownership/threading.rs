//! Each call that attaches something to an object has a plain form and a `_shared` one. These refuse the wrong one.

use crate::error::{Error, ErrorKind};
use crate::object::{AnyObject, SharedObject};

impl AnyObject {
    /// Refuses to put what may not be `Send + Sync` on a thread-safe object.
    pub(crate) fn require_confined(&self, operation: &str) -> Result<(), Error> {
        if self.is_thread_safe() {
            let object = self.isa().describe_instance();
            let message = format!("{object} is thread-safe, so it takes `{operation}_shared` and not `{operation}`");
            return Err(Error::new(ErrorKind::ThreadConfined, message));
        }
        if crate::upcalls::may_be_singleton(self) {
            let message = format!(
                "cannot `{operation}` on {}: the runtime does not see the object's last release, so all threads may share it",
                self.isa().describe_instance()
            );
            return Err(Error::new(ErrorKind::ThreadConfined, message));
        }
        Ok(())
    }

    /// Refuses to give out a guard that another thread could drop for a confined object.
    pub(crate) fn require_shared(&self, operation: &str) -> Result<&SharedObject, Error> {
        self.downcast_ref().ok_or_else(|| {
            let object = self.isa().describe_instance();
            let message =
                format!("{object} is confined to its thread, so it takes `{operation}` and not `{operation}_shared`");
            Error::new(ErrorKind::ThreadConfined, message)
        })
    }
}
