//! `copy`, with its result's type.

use crate::error::Error;
use crate::object::{Id, ObjectType};

/// Sends `copy`. A class takes part by defining `fn copy(&self) -> Id<Self>`, or `copyWithZone:`.
pub trait Copying: ObjectType {
    /// An independent object with the same value. An immutable object may return itself.
    ///
    /// # Errors
    /// If the class does not take part, or its copy is not a `Self`.
    #[track_caller]
    fn try_copy(&self) -> Result<Id<Self>, Error> {
        crate::try_msg_send![self.as_object(), copy]
    }
}

impl<T: ObjectType + ?Sized> Copying for T {}
